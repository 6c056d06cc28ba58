"""halfsaid guess"""

from pathlib import Path
from typing import Annotated

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli.console import check_out, counted, showing_progress, write_lines
from halfsaid.cli.options import SEEING, with_setup

# People repeat each other's clues, but in well under this share of rounds.
_FAMILIAR = 0.6


@with_setup(*SEEING)
def guess(
    rounds: Annotated[Path, typer.Argument(help="A table with the columns clue and table.")],
    setup: Setup,
    out: Annotated[Path | None, typer.Option(help="JSON Lines: each card's chance.")] = None,
    seed: Annotated[int, typer.Option(help="Has no effect: guesses involve no chance.")] = 0,
) -> None:
    """Guess the storyteller's card in each round, and mark the guesses where it is given."""
    from halfsaid.agent.dixit.arrival import open_sight
    from halfsaid.agent.dixit.guessing import compare, guess_rounds, mark
    from halfsaid.cards.decks import load_deck
    from halfsaid.cards.rounds import read_rounds

    if out:
        check_out(out, rounds, setup.memory)
    with showing_progress() as progress:
        deck = load_deck(setup.deck, progress)
        played = read_rounds(rounds, deck, progress=progress)
        sight = open_sight(deck, setup, progress)
        guesses = guess_rounds(sight, deck, played, progress)
        if cut := [n for n, each in enumerate(played, 1) if sight.cuts_short(each.clue)]:
            progress.notice(
                f"The encoder reads only the start of {counted(len(cut), 'long clue')}. "
                f"The first is in round {cut[0]}."
            )
        marks = mark(played, guesses)
        known = sum(sight.remembers(each.clue) for each in played)
        if marks and known > _FAMILIAR * len(played):
            progress.notice(
                f"The memory holds the clues of {known:,} of these rounds. If it learned from "
                "these very rounds, the accuracy is far too high."
            )
    if out or not marks:
        write_lines(out, ({"chance": each.chances.tolist()} for each in guesses))
    if out or marks:
        print(f"Guessed {counted(len(played), 'round')} with {' + '.join(sight.sources)}.")
    if marks:
        basis = f"95% interval, {marks.rounds:,} rounds" if marks.rounds > 1 else "1 round"
        print(f"Seat accuracy  {marks.accuracy} ({basis})")
        print(f"Chance         {marks.chance:.3f}")
    if people := compare(played, guesses):
        print(f"People         {people.accuracy}")
        print(f"Bot - people   {people.lead} (round by round)")
        print(f"Log loss       {people.log_loss:.3f} on their votes")
        print(f"Even odds      {people.even_log_loss:.3f}")
        print("Share who find the card, in fifths of the rounds")
        for name, shares in zip(
            ("predicted", "real"), zip(*people.calibration, strict=True), strict=True
        ):
            print(f"  {name:<13}" + "  ".join(f"{share:.2f}" for share in shares))
