"""`halfsaid learn`: builds a "memory" from spreadsheets of rounds that people played.

A memory is a file of what people's clues said about each card. Other commands take it as
`--memory`, so that the bots can use it.
"""

from pathlib import Path
from typing import Annotated

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cli.console import check_out, counted, showing_progress
from halfsaid.cli.options import with_setup
from halfsaid.errors import HalfsaidError
from halfsaid.languages import ENGLISH


@with_setup("deck", "language", "encoder", "device")
def learn(
    rounds: Annotated[list[Path], typer.Argument(help="Spreadsheets of clue, table and target.")],
    out: Annotated[Path, typer.Option(help="The memory to write, for --memory.")],
    setup: Setup,
) -> None:
    """Build a memory from rounds that people played."""
    from halfsaid.cards.decks import load_deck
    from halfsaid.cards.rounds import read_peoples_rounds
    from halfsaid.models.encoders.sentences import SentenceEncoder, full_name
    from halfsaid.models.memory import learning

    check_out(out, *rounds)
    with showing_progress() as progress:
        deck = load_deck(setup.deck, progress)
        played = [each for path in rounds for each in read_peoples_rounds(path, deck, progress)]
        if not played:
            raise HalfsaidError("No person told a clue in these rounds, so nothing was learned.")
        if repeats := len(played) - len(set(played)):
            progress.notice(f"Exact repeats, which count again: {counted(repeats, 'round')}.")
        name = full_name(setup.encoder, is_english=setup.language == ENGLISH)
        encoder = SentenceEncoder(name, setup.device, progress)
        memory = learning.learn(played, deck, encoder, progress)
    memory.save(out)
    print(f"Learned {counted(memory.rounds, 'round')} on {len(memory.digests)} cards into {out}.")
