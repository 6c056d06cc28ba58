from halfsaid.cards.deck_language import native_notes
from halfsaid.cards.decks import load_deck
from halfsaid.cards.descriptions import description_of
from halfsaid.languages.wording import wording


def test_our_cards_are_described_in_the_readers_language(languages, request):
    deck = load_deck()
    first, second = deck.cards[:2]
    languages.add("pl", "")
    (languages.root / "pl/themes").mkdir()
    (languages.root / "pl/themes/built-in.csv").write_text(f"card,description\n{first.id},Obraz")
    request.addfinalizer(native_notes.cache_clear)
    # As in a game whose bots have other notes, or none.
    described = [description_of(card) for card in deck.without_notes().cards[:2]]
    assert described == [first.notes.description, second.notes.description]
    assert list(map(wording("pl").worded, described)) == ["Obraz", second.notes.description]
