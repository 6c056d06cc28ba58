"""Rounds that normal bots play among themselves, for the benchmarks of telling."""

import itertools
from collections.abc import Iterator

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.cards.rounds import Round
from halfsaid.engine import DixitView, Match, Reveal, Rules
from halfsaid.seeds import derive_seed


def reveals(kit: DixitKit, rules: Rules, seed: int = 0) -> Iterator[Reveal]:
    """Game after game, without end."""
    for game in itertools.count():
        match = Match(rules, kit.cards, derive_seed(seed, game))
        seats = range(rules.players)
        match.play({s: kit.bot("normal", rules, derive_seed(seed, game, s)) for s in seats})
        view = match.view(0)
        assert isinstance(view, DixitView)
        yield from view.history


def as_round(reveal: Reveal) -> Round:
    return Round(reveal.clue, reveal.table, reveal.card)
