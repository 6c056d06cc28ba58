"""The main loop of a game in the terminal, between one person and bots.

The `Session` is the saved game, and a "snapshot" is what the person may see of it now. The `Seat`
shows what happens and asks for their moves.
"""

from halfsaid.cli.terminal.asking import Leave
from halfsaid.cli.terminal.families import seat_class
from halfsaid.cli.terminal.model_loader import ModelLoader
from halfsaid.cli.terminal.opening_and_ending import show_ending, show_players
from halfsaid.cli.terminal.screen import Screen, one_line
from halfsaid.cli.terminal.seat import Back, Seat, SwitchLanguage
from halfsaid.engine import IllegalMove
from halfsaid.hosting import Session, StaleMove
from halfsaid.presenter.catalogue import say, worded


def play(session: Session, loader: ModelLoader, pictures: str) -> str | None:
    """Play a game whose bots are seated. However it ends, say how to resume or replay it.

    Returns the language of the next game, if the person has left this one to switch.
    """
    assert session.kit
    rules = session.rules
    screen = Screen(session.names, session.deck, pictures)
    seat = seat_class(rules.kind.family)(session, screen, loader)
    loader.warm_up(session.kit)
    try:
        show_players(screen, rules, session.kit.sources)
        seat.introduce()
        screen.say(" ".join(seat.tips()), style="dim")
        if notice := session.language_notice:
            screen.say(one_line(worded(notice)), style="yellow")
        _to_the_end(session, seat)
    except SwitchLanguage as switch:
        return switch.language
    except Leave:
        pass
    except KeyboardInterrupt:
        print()
        raise
    finally:
        _say_goodbye(session, screen)
    return None


def _to_the_end(session: Session, seat: Seat) -> None:
    notice = None
    while True:
        # What the person has just done is shown before the bots go on.
        snapshot = session.snapshot()
        if snapshot.notice != notice and not snapshot.outcome:
            words = snapshot.notice or say("terminal.models.arrived")
            seat.screen.say(words, style="yellow")
        notice = snapshot.notice
        seat.catch_up(snapshot)
        if snapshot.scene.ending:
            show_ending(seat.screen, session.rules, snapshot.scene.ending)
            return
        if snapshot.bots_due or not snapshot.scene.prompt:
            with seat.loader.thinking():
                session.answer()
            continue
        try:
            session.move(seat.decide(snapshot, snapshot.scene.prompt), snapshot.state)
        except Back:
            pass
        except (IllegalMove, StaleMove) as error:
            seat.screen.say(one_line(error), style="yellow")


def _say_goodbye(session: Session, screen: Screen) -> None:
    if session.snapshot().outcome:
        key, command = "replay", f"halfsaid replay {session.id}"
    else:
        key, command = "resume", f"halfsaid play --terminal --resume {session.id}"
    screen.say(say(f"terminal.goodbye.{key}"), " ", (command, "bold"))
