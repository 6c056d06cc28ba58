"""`halfsaid guess`: guesses the storyteller's card in recorded rounds, and marks the guesses.

In a round, the "table" is the cards laid out and the "target" is the storyteller's. The guesses are
each card's chance, and come from the built-in models (the "sight"), a named bot, or the user's own
function or file. "Seat accuracy" is how often the likeliest card is the target, with each decoy in
turn ruled out as the voter's own, so that it compares with people's score.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli.console import check_out, counted, showing_progress, write_lines
from halfsaid.cli.options import LLM, SEEING, with_setup
from halfsaid.errors import HalfsaidError
from halfsaid.progress import Progress

if TYPE_CHECKING:
    from halfsaid.agent.llm.bot_names import ModelName
    from halfsaid.cards.decks import Deck
    from halfsaid.cards.rounds import Round
    from halfsaid.models.arrays import Floats

# If the memory (the file that `learn` makes) knows the clues of more than this share of rounds, it
# probably learned from them. People do repeat each other's clues, but far less often.
_FAMILIAR = 0.6


@with_setup(*SEEING, *LLM)
def guess(
    rounds: Annotated[Path, typer.Argument(help="A spreadsheet with the columns clue and table.")],
    setup: Setup,
    out: Annotated[Path | None, typer.Option(help="JSON Lines: each card's chance.")] = None,
    guesser: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Mark a bot as it plays when seated, such as normal, llm=MODEL or "
            "vlm=MODEL; or your function of (clue, table, deck), as FILE.py:NAME.",
        ),
    ] = None,
    chances: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Mark guesses made elsewhere, in the form of --out."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Gives a seated bot its tastes.")] = 0,
) -> None:
    """Guess the storyteller's card in each round, and mark the guesses where it is given."""
    from halfsaid.agent.dixit.bots_deck import deck_for_bots
    from halfsaid.agent.dixit.guess_accuracy import favoured_place
    from halfsaid.agent.dixit.kit import BOTS, DixitKit
    from halfsaid.agent.dixit.seated_guesses import guess_as_seated
    from halfsaid.agent.dixit.user_guessers import ask_guesser, load_guesser, read_chances
    from halfsaid.agent.llm.bot_names import model_named
    from halfsaid.agent.plugins import locate
    from halfsaid.cards.rounds import read_rounds

    if guesser is not None and chances:
        raise HalfsaidError("Give --guesser or --chances, not both.")
    model = model_named(guesser or "")
    if guesser is not None and not (model or guesser in BOTS or locate(guesser)):
        raise HalfsaidError(
            f"There is no guesser called {guesser!r}. Give one of {', '.join(BOTS)}, llm=MODEL or "
            "vlm=MODEL, or name yours as FILE.py:NAME or module:NAME."
        )
    if out:
        check_out(out, rounds, setup.memory, chances)
    with showing_progress() as progress:
        deck = deck_for_bots(setup, progress)
        played = read_rounds(rounds, deck, progress=progress)
        has_answers = any(each.target or any(each.votes or ()) for each in played)
        if chances and not has_answers:
            raise HalfsaidError(f"{rounds} has no targets and no votes to mark {chances} by.")
        theirs = read_chances(chances, played) if chances else None
        if guesser in BOTS:
            theirs = guess_as_seated(DixitKit(setup, progress), guesser, played, seed, progress)
        elif model:
            theirs, guesser = _guesses_of_model(model, deck, played, setup, seed, progress)
        elif guesser is not None:
            theirs = ask_guesser(load_guesser(guesser), played, deck, progress)
        if theirs is None:
            guesses, name = _built_in_guesses(deck, played, setup, progress)
        else:
            guesses, name = theirs, str(guesser or chances)
            if guesser not in BOTS and (place := favoured_place(played)):
                progress.notice(
                    f"The target is card {place[0] + 1} of the table in {place[1]:.0%} of the "
                    "rounds, which flatters a guesser that favours that place. Shuffle the tables."
                )
    # The guesses are written before the built-in bot is loaded to compare with, so that an error
    # there does not lose a slow guesser's work. With nothing to mark by, they are the only output.
    if out or not (any(each.target for each in played) if theirs is None else has_answers):
        write_lines(out, ({"chance": each.tolist()} for each in guesses))
        if not out:
            return
    print(f"Guessed {counted(len(played), 'round')} with {name}.")
    is_yours = theirs is not None and guesser not in BOTS
    _show_marks(played, guesses, is_yours=is_yours, are_chances=not model)
    if theirs is not None and has_answers:
        with showing_progress() as progress:
            ours, sources = _built_in_guesses(deck, played, setup, progress)
        _show_differences(played, guesses, ours, sources)


def _guesses_of_model(
    name: "ModelName",
    deck: "Deck",
    played: Sequence["Round"],
    setup: Setup,
    seed: int,
    progress: Progress,
) -> tuple[list["Floats"], str]:
    from halfsaid.agent.dixit.endpoint import check_url
    from halfsaid.agent.dixit.llm_players.listening import guess_as_model
    from halfsaid.agent.dixit.llm_players.seats import find_model

    if setup.llm_url:
        check_url(setup.llm_url)
    model = find_model(name, setup, deck)
    return guess_as_model(model, played, deck, seed, progress), str(model)


def _built_in_guesses(
    deck: "Deck", played: Sequence["Round"], setup: Setup, progress: Progress
) -> tuple[list["Floats"], str]:
    from halfsaid.agent.dixit.guess_accuracy import guess_rounds
    from halfsaid.agent.dixit.model_arrival import open_sight

    sight = open_sight(deck, setup, progress)
    guesses = guess_rounds(sight, deck, played, progress)
    if cut := [n for n, each in enumerate(played, 1) if sight.cuts_short(each.clue)]:
        progress.notice(
            f"The encoder reads only the start of {counted(len(cut), 'long clue')}. "
            f"The first is in round {cut[0]}."
        )
    known = sum(sight.remembers(each.clue) for each in played)
    if any(each.target for each in played) and known > _FAMILIAR * len(played):
        progress.notice(
            f"The memory holds the clues of {known:,} of these rounds. If it learned from "
            "these very rounds, the accuracy is far too high."
        )
    return guesses, " + ".join(sight.sources)


def _show_marks(
    played: Sequence["Round"], guesses: Sequence["Floats"], *, is_yours: bool, are_chances: bool
) -> None:
    from halfsaid.agent.dixit.guess_accuracy import MOST_VOTED, TOP_ONE, compare, mark

    if marks := mark(played, guesses):
        basis = f"95% interval, {marks.rounds:,} rounds" if marks.rounds > 1 else "1 round"
        print(f"Seat accuracy  {marks.accuracy} ({basis})")
        print(f"Chance         {marks.chance:.3f}")
    for measure in (TOP_ONE, MOST_VOTED):
        if marks := mark(played, guesses, measure):
            basis = f"by luck {marks.chance:.3f}, {counted(marks.rounds, 'round')}"
            print(f"{measure.name:<15}{marks.accuracy} ({basis})")
    if not (people := compare(played, guesses)):
        return
    print(f"People         {people.accuracy}")
    print(f"{'Yours' if is_yours else 'Bot'} - people".ljust(15), end="")
    print(f"{people.lead} (round by round)")
    if not are_chances:
        return
    if people.log_loss == float("inf"):
        print("Log loss       infinite, since a card that they voted for was given no chance")
    else:
        print(f"Log loss       {people.log_loss:.3f} on their votes")
    print(f"Even odds      {people.even_log_loss:.3f}")
    if not is_yours:
        print("Share who find the card, in fifths of the rounds")
        for name, shares in zip(
            ("predicted", "real"), zip(*people.calibration, strict=True), strict=True
        ):
            print(f"  {name:<13}" + "  ".join(f"{share:.2f}" for share in shares))


def _show_differences(
    played: Sequence["Round"], theirs: Sequence["Floats"], ours: Sequence["Floats"], sources: str
) -> None:
    from halfsaid.agent.dixit.guess_accuracy import MOST_VOTED, SEAT, TOP_ONE, difference, mark

    print(f"Paired difference from the built-in bot, which guessed with {sources}")
    for measure in (SEAT, TOP_ONE, MOST_VOTED):
        if marks := mark(played, ours, measure):
            lead = difference(played, theirs, ours, measure)
            print(f"  {measure.name:<15}{lead.signed} (the bot has {marks.accuracy.mean:.3f})")
