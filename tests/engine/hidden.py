"""Change all that is hidden from an actor, and see whether its view notices."""

import copy
import functools

from halfsaid.engine import Vote
from halfsaid.engine.dibs import Dibs
from halfsaid.engine.dixit import Dixit
from halfsaid.engine.dixit_view import STRENGTHS
from halfsaid.engine.shuffles import Shuffles
from tests.engine.tables import actors, positions

# What the whole table knows. Any other state has to be disguised below.
OPEN = {
    *("rules", "_phase", "_due", "_outcome", "_scores", "_history", "_discards"),
    *("_seats", "_in_pairs", "_storyteller", "_others", "_clue", "_clue_kind", "_table"),
    *("_board", "_queues", "_named", "_line", "_turn", "_team", "_representative"),
    *("_challenger", "_thing", "_as_typed", "_call"),
}
_OTHER_SHUFFLES = Shuffles(seed=12345)


def check_views(rules):
    for match, _ in positions(rules):
        game = match._game
        for actor in actors(rules):
            assert disguised(game, actor).view(actor) == game.view(actor), "the view leaks"


def disguised(game, actor):
    """A copy of the game in which all that is hidden from the actor is different."""
    secrets = {"_shuffle": _OTHER_SHUFFLES, **_disguise(game, actor)}
    assert vars(game).keys() - OPEN == secrets.keys(), "state neither open nor secret"
    twin = copy.copy(game)
    vars(twin).update(secrets)
    return twin


def _strangers(cards):
    return [f"not {card}" for card in cards]


def _after(item, items):
    return items[(items.index(item) + 1) % len(items)]


@functools.singledispatch
def _disguise(game, actor):
    raise NotImplementedError(f"Say what {type(game).__name__} hides.")


@_disguise.register
def _(game: Dibs, actor):
    ballots = {seat: cast if seat == actor else not cast for seat, cast in game._ballots.items()}
    return {"_pile": _strangers(game._pile), "_ballots": ballots}


@_disguise.register
def _(game: Dixit, actor):
    rules, table = game.rules, game._table
    side = actor % len(rules.sides)
    blind = rules.kind.with_crowd and (game._phase, game._storyteller) == ("tell", actor)
    hands = [
        hand if seat == actor and not blind else _strangers(hand)
        for seat, hand in enumerate(game._hands)
    ]
    given, votes = dict(game._given), dict(game._votes)
    strengths, givers = dict(game._strengths), dict(game._givers)
    # Once the cards are face up, only who played which is secret.
    theirs = [card for seat, cards in given.items() if seat != actor for card in cards]
    for seat in given.keys() - {actor}:
        swapped = [_after(card, theirs) for card in given[seat]]
        given[seat] = tuple(swapped if table else _strangers(swapped))
    for seat in votes.keys() - {actor}:
        cards, red = votes[seat].cards, votes[seat].red
        votes[seat] = Vote(tuple(_after(card, table) for card in cards), red and _after(red, table))
    for seat in strengths.keys() - set(rules.sides[side]):
        strengths[seat] = _after(strengths[seat], STRENGTHS)
    for team in givers.keys() - {side}:
        givers[team] = rules.partner(givers[team])
    return {
        "_pile": _strangers(game._pile),
        "_hands": hands,
        "_given": given,
        "_votes": votes,
        "_strengths": strengths,
        "_givers": givers,
    }
