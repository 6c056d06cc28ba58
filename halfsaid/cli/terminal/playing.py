"""A solo game from its first question to its last."""

from halfsaid.cli.terminal.asking import Leave
from halfsaid.cli.terminal.backstage import Backstage
from halfsaid.cli.terminal.dibs import DibsSeat
from halfsaid.cli.terminal.dixit import DixitSeat
from halfsaid.cli.terminal.screen import Screen, one_line
from halfsaid.cli.terminal.seat import Back, Seat
from halfsaid.cli.terminal.summary import rules_in_brief, show_outcome, show_table
from halfsaid.engine import IllegalMove
from halfsaid.solo import Session, StaleMove


def play(session: Session, backstage: Backstage, pictures: str) -> None:
    """The bots must be seated. However it ends, the person is told how to come back."""
    assert session.kit
    rules, sight = session.rules, session.sight()
    has_pictures = rules.kind.played_with == "pictures"
    names = [character.name for character in sight.characters]
    screen = Screen(names, session.deck if has_pictures else None, pictures)
    seat = (DixitSeat if has_pictures else DibsSeat)(session, screen, backstage)
    with backstage.warming(session.kit):
        try:
            show_table(screen, rules, session.kit.sources)
            screen.say(rules_in_brief(rules))
            tip = "/look N enlarges a card. " * has_pictures
            screen.say(f"{tip}/help lists the commands. Every move is saved.", style="dim")
            _to_the_end(session, seat)
        except Leave:
            pass
        except KeyboardInterrupt:
            print()
            raise
        finally:
            _say_goodbye(session, screen)


def _to_the_end(session: Session, seat: Seat) -> None:
    notice = None
    while True:
        # What the person has just done is shown before the bots go on.
        sight = session.sight()
        if sight.notice != notice and not sight.outcome:
            seat.screen.say(sight.notice or "The bots' models have arrived.", style="yellow")
        notice = sight.notice
        seat.catch_up(sight)
        if sight.outcome:
            show_outcome(seat.screen, session.rules, sight.outcome)
            return
        if sight.bots_due:
            with seat.backstage.thinking():
                session.answer()
            continue
        try:
            session.move(seat.decide(sight), sight.state)
        except Back:
            pass
        except (IllegalMove, StaleMove) as error:
            seat.screen.say(one_line(error), style="yellow")


def _say_goodbye(session: Session, screen: Screen) -> None:
    if session.sight().outcome:
        words, command = "To see this game again:", f"halfsaid replay {session.id}"
    else:
        words, command = "Saved. To go on:", f"halfsaid play --terminal --resume {session.id}"
    screen.say(f"{words} ", (command, "bold"))
