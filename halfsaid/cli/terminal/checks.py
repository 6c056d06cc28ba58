"""What can be refused before any model is loaded, for the terminal and the browser alike."""

from collections.abc import Sequence

from halfsaid.agent import plugins
from halfsaid.agent.dibs.kit import BOTS as DIBS_BOTS
from halfsaid.agent.dixit import generative
from halfsaid.agent.dixit.strategies import STRATEGIES
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import load_bank
from halfsaid.cards.decks import load_deck
from halfsaid.cards.dibs_cards import read_cards
from halfsaid.engine import Match, Rules
from halfsaid.errors import HalfsaidError
from halfsaid.models.memory_file import Memory

_DIXIT_BOTS = (*STRATEGIES, "generative", "easy", "normal", "hard")


def check_table(rules: Rules, setup: Setup, bots: Sequence[str] | None) -> None:
    if bots and len(bots) >= rules.players:
        raise HalfsaidError(
            f"--bots names {len(bots)} bots, and a table of {rules.players} has seats for "
            f"{rules.players - 1} besides you. Name fewer, or raise --players."
        )
    if setup.clues_file:
        load_bank(setup.clues_file, replace=setup.only_clues_file)
    if setup.memory:
        Memory.load(setup.memory)
    own = read_cards(setup.categories_file, setup.things_file)
    if rules.kind.played_with == "pictures":
        _check_pictures(rules, setup, bots or ())
        return
    if setup.deck:
        load_deck(setup.deck)
    dealt = sum(category.dealt for category in own.categories)
    if own.categories and dealt < rules.cards_needed:
        raise HalfsaidError(
            f"{setup.categories_file} has {dealt} different categories to deal, and the board "
            f"needs at least {rules.cards_needed}."
        )
    for name in bots or ():
        if name not in DIBS_BOTS:
            plugins.load_bot(name, rules, 0, known=DIBS_BOTS)


def _check_pictures(rules: Rules, setup: Setup, bots: Sequence[str]) -> None:
    deck = load_deck(setup.deck)
    # Dealing refuses a deck that is too small.
    Match(rules, deck.ids, 0)
    if setup.model == "notes" and not deck.has_notes:
        raise HalfsaidError(
            f"--model notes leaves the bots blind: the deck {deck.name} has no notes (a cards.csv "
            "with card, description, themes)."
        )
    for name in bots:
        if name == "generative":
            generative.from_setup(setup, deck)
        elif name not in _DIXIT_BOTS:
            plugins.load_plugin(name, _DIXIT_BOTS)
