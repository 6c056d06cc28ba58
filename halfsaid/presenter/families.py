"""Makes the scene and the help of any game, by handing the work to the module of its family.

The families are `dixit` (the four picture games) and `dibs`. A scene is what to show and ask one
player, made from their view, which is all that they may know. `say` and `entry` look the wording up
by key.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, Protocol

from halfsaid.engine import DibsView, DixitView, Outcome, Rules, View
from halfsaid.engine.families import Family
from halfsaid.engine.rules import VARIANTS, RuleSet
from halfsaid.presenter import dibs, dixit
from halfsaid.presenter.catalogue import entry, say
from halfsaid.presenter.names import Names

Scene = dixit.DixitScene | dibs.DibsScene


class _RulesInWords(Protocol):
    def steps(self, rules: Rules) -> list[str]: ...
    def points(self, rules: Rules) -> list[str]: ...
    def how_it_ends(self, rules: Rules) -> str: ...


_RULES_IN_WORDS: dict[Family, _RulesInWords] = {Family.DIXIT: dixit, Family.DIBS: dibs}


class Help(NamedTuple):
    title: str
    steps: list[str]
    # The heading above the points.
    heading: str
    points: list[str]
    # A line on each variant (optional rule) that is in force.
    variants: list[str]
    end: str


def present(
    view: View,
    names: Names,
    outcome: Outcome | None = None,
    bot_clues: Collection[int] = (),
    foreign_clues: Mapping[int, str] | None = None,
) -> Scene:
    """Makes a seat's scene. For an onlooker, pass `view.public()` and no `names.you`."""
    if isinstance(view, DixitView):
        return dixit.present(view, names, outcome, bot_clues, foreign_clues)
    assert isinstance(view, DibsView)
    return dibs.present(view, names, outcome)


def term(kind: RuleSet, name: str) -> str:
    """What this game calls something that all games have, such as a step of play."""
    return say(f"family.{kind.family}.{name}")


def how_to_play(rules: Rules) -> Help:
    words = _RULES_IN_WORDS[rules.kind.family]
    # The variants that change the game's length are told in `end` instead.
    variants = (name for name in rules.in_force if VARIANTS[name].changes != "length")
    return Help(
        title=say("how_to_play", title=rules.kind.title),
        steps=words.steps(rules),
        heading=term(rules.kind, "points"),
        points=words.points(rules),
        variants=[say(f"variant.{name}.help") for name in variants],
        end=words.how_it_ends(rules),
    )


def on_offer(kind: RuleSet) -> dict[str, Any]:
    """Describes a game to someone who is setting one up: its pitch, its terms and its variants."""
    return {
        "family": kind.family,
        "pitch": say(f"pitch.{kind.name}"),
        "terms": entry(f"family.{kind.family}"),
        "variants": {
            name: VARIANTS[name]._asdict() | entry(f"variant.{name}") for name in kind.options
        },
    }
