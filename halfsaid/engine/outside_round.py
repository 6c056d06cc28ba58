"""Checks and scores a round that was played elsewhere, given as JSON data.

The data has `game`, `players` and `storyteller`, and in `cards` and `votes` a list of cards for
each player's name. It may add variants of the scoring, and `red` for Party's red token.
"""

from typing import Any

from halfsaid.engine.errors import IllegalMove, MalformedMove
from halfsaid.engine.moves import Vote
from halfsaid.engine.outside_round_keys import NEEDED, SCORING, known_keys
from halfsaid.engine.rules import PICTURE_GAMES, Rules, rule_set
from halfsaid.engine.scoring import check_vote, score_round, totals

_Cards = dict[int, tuple[str, ...]]


def tally(data: object) -> dict[str, int]:
    """Each player's points for the round. Raises, with the reason, if it was not legal."""
    if not isinstance(data, dict):
        raise MalformedMove("A round must be a JSON object.")
    data = known_keys(data)
    if missing := [name for name in NEEDED if name not in data]:
        raise MalformedMove(f"The round has no '{missing[0]}'.")
    kind = rule_set(data["game"])
    if kind.name not in PICTURE_GAMES:
        raise MalformedMove(f"{kind.title} has no rounds to score.")
    names = _texts(data["players"], "'players'")
    if len(set(names)) < len(names):
        raise MalformedMove("Two players have the same name.")
    teller = _seat(names, data["storyteller"])
    given, votes = _by_seat(names, data, "cards"), _by_seat(names, data, "votes")
    # Dixit may turn the three-player rule off, which shows in the number of cards.
    is_one_card_each = len(names) == 3 and all(len(cards) == 1 for cards in given.values())
    is_optional = "three_player" in kind.options
    variants = {name: data[name] for name in SCORING if data.get(name) is not None}
    variants.setdefault("three_player", not (is_one_card_each and is_optional))
    rules = Rules(data["game"], len(names), **variants)
    table = _check_cards(rules, names, teller, given)
    red = data.get("red")
    if red is not None and not rules.kind.with_crowd:
        raise IllegalMove("Only Party has a red token.")
    voters = _voters(rules, teller, given)
    for seat, name in enumerate(names):
        if (seat in votes) != (seat in voters):
            raise IllegalMove(f"{name!r} {'has not voted' if seat in voters else 'may not vote'}.")
    for seat, cards in votes.items():
        vote = Vote(cards, red if seat == teller else None)
        try:
            check_vote(rules, vote, table, given.get(seat, ()), telling=seat == teller)
        except IllegalMove as error:
            raise IllegalMove(f"The vote of {names[seat]!r}: {error}") from None
    points = totals(len(names), score_round(rules, teller, given, votes, red))
    return dict(zip(names, points, strict=True))


def _texts(value: object, what: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise MalformedMove(f"{what} must be a list of strings.")
    return tuple(value)


def _seat(names: tuple[str, ...], name: object) -> int:
    if name not in names:
        raise IllegalMove(f"{name!r} is not one of the players.")
    return names.index(name)


def _by_seat(names: tuple[str, ...], data: dict[str, Any], field: str) -> _Cards:
    if not isinstance(data[field], dict):
        raise MalformedMove(f"'{field}' must map each player to a list of cards.")
    lists = {
        _seat(names, name): _texts(cards, f"'{field}' of {name!r}")
        for name, cards in data[field].items()
    }
    return {seat: cards for seat, cards in lists.items() if cards}


def _check_cards(rules: Rules, names: tuple[str, ...], teller: int, given: _Cards) -> list[str]:
    """Checks that the right players gave the right number of cards, and returns the table."""
    for side in rules.sides:
        # A side is one player, or a pair in Team. The storyteller and their partner both give a
        # card, and any other pair gives one between them.
        givers = side if teller in side or len(side) == 1 else [s for s in side if s in given]
        if teller not in side and len(givers) != 1:
            team = " and ".join(repr(names[seat]) for seat in side)
            raise IllegalMove(f"Exactly one of {team} must give a card.")
        for seat in givers:
            wanted, count = 1 if seat == teller else rules.decoys_each, len(given.get(seat, ()))
            if count != wanted:
                cards = "one card" if wanted == 1 else "two cards"
                raise IllegalMove(f"{names[seat]!r} must give {cards}, not {count}.")
    table = [card for cards in given.values() for card in cards]
    if twice := [card for card in table if table.count(card) > 1]:
        raise IllegalMove(f"The card {twice[0]!r} was played twice.")
    return table


def _voters(rules: Rules, teller: int, given: _Cards) -> set[int]:
    """Who must vote: all in Party, those who gave no card in Team, or else all but the teller."""
    seats = set(range(rules.players))
    if rules.kind.with_crowd:
        return seats
    return seats - (given.keys() if rules.kind.teams == "pairs" else {teller})
