"""`halfsaid tell`: has a strategy choose a card and a clue for each hand in a spreadsheet.

A "strategy" is a way of choosing clues, built in or the user's own, and the "kit" is the deck and
models that it works with. Each result has the share of voters predicted to find the card.
"""

import contextlib
import random
import sys
from pathlib import Path
from typing import Annotated, TypedDict

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli.console import check_out, showing_progress, write_lines
from halfsaid.cli.options import TELLING, with_setup
from halfsaid.engine import GAMES, Rules
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError


class _Told(TypedDict):
    card: str
    clue: str
    predicted_share: float


@with_setup(*TELLING)
def tell(
    hands: Annotated[Path, typer.Argument(help="A spreadsheet with the column hand.")],
    setup: Setup,
    players: Annotated[int, typer.Option(help="At the table, 3 to 12.")] = 5,
    strategy: Annotated[str, typer.Option(help="A built-in one, or FILE.py:NAME.")] = "balanced",
    out: Annotated[Path | None, typer.Option(help="JSON Lines. Default: print them.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same clues.")] = 0,
) -> None:
    """Choose a card and a clue for each hand."""
    from halfsaid.agent.dixit import turn as telling
    from halfsaid.agent.dixit.bots_deck import deck_for_bots
    from halfsaid.agent.dixit.kit import DixitKit, find_strategy
    from halfsaid.cards.rounds import read_hands

    if out:
        check_out(out, hands, setup.memory, setup.clues_file)
    if players not in GAMES["odyssey"].players:
        raise HalfsaidError(f"--players must be from 3 to 12, not {players}.")
    # Odyssey's rules are used since they allow any table from 3 to 12.
    rules = Rules("odyssey", players)
    results = []
    # What a user's strategy prints goes to standard error, to keep it out of the results.
    with contextlib.redirect_stdout(sys.stderr), showing_progress() as progress:
        deck = deck_for_bots(setup, progress)
        held = read_hands(hands, deck)
        choose = find_strategy(strategy, setup, deck)
        kit = DixitKit(setup, progress)
        progress.notice(f"Telling with {' + '.join(kit.sources)}.")
        for number, hand in enumerate(held, 1):
            turn = kit.turn(rules, hand, random.Random(f"{seed}:{number}"))
            try:
                card, clue, *_ = telling.tell(choose, turn)
                check_text(clue, "clue")
            except (Exception, SystemExit) as error:
                cause = error if isinstance(error, HalfsaidError) else repr(error)
                raise HalfsaidError(f"{strategy} failed on hand {number}: {cause}") from error
            share = float(turn.share([clue])[0, hand.index(card)])
            results.append(_Told(card=card, clue=clue, predicted_share=round(share, 4)))
            progress.step("Telling", number, len(held))
    write_lines(out, results)
