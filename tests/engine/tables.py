"""Every table that the rules allow, and random games at them."""

import functools
import random

from halfsaid.engine import GAMES, REFEREE, Match, Rules

# A new option has to be listed here before the suite will run.
VARIANTS = {
    "three_player": False,
    "lone_finder": True,
    "mime_and_song": True,
    "target": 12,
    "rounds": 4,
    "laps": 2,
    "penalty": False,
    "honour": False,
}


def _tables():
    for game, kind in GAMES.items():
        options = {name: VARIANTS[name] for name in kind.options}
        for players in kind.players:
            name = f"{game}-{players}"
            yield name, Rules(game, players)
            for option, value in options.items():
                yield f"{name}-{option}", Rules(game, players, **{option: value})
            yield f"{name}-all", Rules(game, players, first=players - 1, humans=(1,), **options)


TABLES = dict(_tables())


def deck(size):
    return [f"card-{number}" for number in range(size)]


def deal(rules, seed=0, spare=17):
    return Match(rules, deck(rules.cards_needed + spare), seed)


def random_turn(match, rng):
    """Any due actor, so that those who move at once do so in every order."""
    actor = rng.choice(match.due())
    return actor, match.view(actor).random_move(rng, lambda: f"thing {rng.randrange(500)}")


@functools.cache
def played(rules):
    """A finished match, shared between tests, which must not change it."""
    match, rng = deal(rules), random.Random(0)
    while match.due():
        match.apply(*random_turn(match, rng))
    return match


def actors(rules):
    seats = list(range(rules.players))
    return [*seats, REFEREE] if rules.kind.has_referee else seats


def positions(rules):
    """The match, and its next entry, at the start, middle and end of each phase, and late on."""
    match, entries = deal(rules), played(rules).record.entries
    seen, last = set(), None
    for number, entry in enumerate(entries):
        phase = match.view(entry.actor).phase
        kind = phase, phase == last, len(match.due()) == 1
        if kind not in seen or number in (len(entries) // 2, len(entries) - 1):
            yield match, entry
        seen.add(kind)
        last = phase
        match.apply(*entry)


def all_cards(match):
    """Wherever they lie, in order."""
    game = match._game
    if match.rules.kind.board:
        out = [space.category for space in game._board if space.category]
    else:
        out = [card for cards in (*game._hands, *game._given.values()) for card in cards]
    return sorted(game._pile + game._discards + out)
