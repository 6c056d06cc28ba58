"""The help that a family of games gives a person beyond its rules.

The two families are the picture games and Ultimate Dibs, and only Dibs gives any. A "view" is all
that one seat may know, and a "kit" is the bots' cards and models.
"""

from typing import Protocol

from halfsaid.agent.kit import Kit
from halfsaid.engine import Move, Rules, View
from halfsaid.engine.families import Family
from halfsaid.hosting.dibs_assists import DibsAssists, Guide


class Assists(Protocol):
    def solo_rules(self, rules: Rules, seed: int) -> Rules:
        """The rules to deal by when the person plays without guests."""

    def shared_rules(self, rules: Rules) -> Rules:
        """The rules to deal by at a table that guests can join."""

    def guide(self, view: View, kit: Kit | None, *, has_moved: bool) -> Guide | None:
        """How to ease the person through what they see. With no kit, the bots give no advice."""

    def after_move(self, view: View, move: Move, language: str) -> None:
        """Called once a person's move has been saved, with the view that it was made from."""


class _NoAssists:
    def solo_rules(self, rules: Rules, seed: int) -> Rules:
        return rules

    def shared_rules(self, rules: Rules) -> Rules:
        return rules

    def guide(self, view: View, kit: Kit | None, *, has_moved: bool) -> None:
        return None

    def after_move(self, view: View, move: Move, language: str) -> None:
        return None


ASSISTS: dict[Family, Assists] = {Family.DIXIT: _NoAssists(), Family.DIBS: DibsAssists()}
