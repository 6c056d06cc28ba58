"""Checks a deck, and reports at once everything that is wrong with it or too small for a game."""

from halfsaid.cards.deck_locations import Source
from halfsaid.cards.decks import Deck, Gathered, gather_deck
from halfsaid.cards.reading.findings import some
from halfsaid.cards.reading.folders import how_to_cut
from halfsaid.engine import GAMES, Match, Rules, RulesError
from halfsaid.engine.rules import PICTURE_GAMES
from halfsaid.files.text import printable
from halfsaid.languages.message import Message, Sentences
from halfsaid.progress import SILENT, Progress

# A deck of so few pictures more likely holds sheets, with many cards in each picture.
_MOST_SHEETS = 4
# The cards that each game needs, by the number of players.
_NEEDS = {
    game: {players: Rules(game, players).cards_needed for players in GAMES[game].players}
    for game in PICTURE_GAMES
}
_FEWEST = min(min(need.values()) for need in _NEEDS.values())


def inspect_deck(source: Source = None, progress: Progress = SILENT) -> Gathered:
    deck, errors, warnings, notices = gather_deck(source, progress)
    if deck.cards and (shortfall := too_small(deck)):
        errors.append(shortfall)
    if deck.cards and not deck.has_notes:
        warnings.append(
            "The deck has no notes (a cards.csv with card, description, themes), "
            "so bots see only its pictures. `halfsaid deck describe` writes notes."
        )
    return Gathered(deck, errors, warnings + doubts(deck), notices)


def seats(deck: Deck) -> dict[str, int]:
    """The most players for each game played with pictures: 0 if it cannot be played."""
    return {
        game: max((players for players, cards in need.items() if cards <= len(deck)), default=0)
        for game, need in _NEEDS.items()
    }


def doubts(deck: Deck) -> list[str]:
    """Warnings about cards that lack the notes which others have, or have awkward names."""
    found = []
    if deck.has_notes and (bare := [card.id for card in deck if not card.notes]):
        found.append(Message("deck.without_notes", names=some(bare)))
    if deck.has_second_notes and (bare := [card.id for card in deck if not card.second_notes]):
        found.append(Message("deck.without_second_notes", names=some(bare)))
    if unlistable := [card for card in deck.ids if ";" in card]:
        found.append(Message("deck.semicolon", names=some(unlistable)))
    return list(map(printable, found))


def too_small(deck: Deck) -> str | None:
    """Says why no game can be played with so few cards, or returns None if one can."""
    if len(deck) >= _FEWEST:
        return None
    cause = Message("deck.too_small", count=_FEWEST, has=len(deck))
    return Sentences(cause, _sheet_hint(deck))


def check_size(deck: Deck, rules: Rules) -> None:
    """Raises if the deck is too small for these rules, which a trial deal finds out."""
    try:
        Match(rules, deck.ids, 0)
    except RulesError as error:
        raise RulesError(Sentences(str(error), _sheet_hint(deck))) from None


def _sheet_hint(deck: Deck) -> str:
    if deck.has_notes or not 0 < len(deck) <= _MOST_SHEETS:
        return ""
    return printable(Message("deck.cut_sheet", command=how_to_cut(deck.cards[0].path)))
