"""What can be refused before any model is loaded."""

from collections.abc import Sequence

from halfsaid.agent import plugins
from halfsaid.agent.dibs import kit as dibs
from halfsaid.agent.dixit.kit import find_bot
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import load_bank
from halfsaid.cards.decks import load_deck
from halfsaid.cards.dibs_cards import read_cards
from halfsaid.cards.inspection import check_size
from halfsaid.engine import Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models.defaults import check_can_see
from halfsaid.models.memory_file import Memory
from halfsaid.progress import SILENT, Progress


def check_table(
    rules: Rules, setup: Setup, bots: Sequence[str] | None, progress: Progress = SILENT
) -> None:
    """For solo play. Every file is read, since the page can start any game."""
    if bots and len(bots) >= rules.players:
        raise HalfsaidError(
            f"--bots names {len(bots)} bots, and a table of {rules.players} has seats for "
            f"{rules.players - 1} besides you. Name fewer, or raise --players."
        )
    if setup.clues_file:
        load_bank(setup.clues_file, replace=setup.only_clues_file)
    if setup.memory:
        Memory.load(setup.memory)
    deck = load_deck(setup.deck, progress)
    own = read_cards(setup.categories_file, setup.things_file)
    if rules.kind.played_with == "pictures":
        check_size(deck, rules)
        check_can_see(deck, setup.model)
        for name in bots or ():
            find_bot(name, setup, deck)
    else:
        dibs.pile_of(own, setup)
        for name in bots or ():
            if name not in dibs.BOTS:
                plugins.load_bot(name, rules, 0, known=dibs.BOTS)
