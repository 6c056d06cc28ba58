"""What can be said of any game, through the module of its family."""

from typing import Any, NamedTuple

from halfsaid.engine import Outcome, Rules, View
from halfsaid.engine.rules import VARIANTS, RuleSet
from halfsaid.presenter import dibs, dixit
from halfsaid.presenter.catalogue import entry, say
from halfsaid.presenter.names import Names

Scene = dixit.DixitScene | dibs.DibsScene

# Each has `present`, `steps`, `points` and `how_it_ends`, and `family.NAME` in the catalogue.
_WORDING = "halfsaid.presenter.{family}"


class Help(NamedTuple):
    title: str
    steps: list[str]
    heading: str
    points: list[str]
    # Those in force.
    variants: list[str]
    end: str


def present(view: View, names: Names, outcome: Outcome | None = None) -> Scene:
    """For a seat, or with `view.public()` and no `names.you` for an onlooker."""
    scene: Scene = view.rules.kind.family.part(_WORDING).present(view, names, outcome)
    return scene


def term(kind: RuleSet, name: str) -> str:
    """What this game calls something that all games have, such as a step of play."""
    return say(f"family.{kind.family.name}.{name}")


def how_to_play(rules: Rules) -> Help:
    family = rules.kind.family.part(_WORDING)
    named = (name for name in rules.in_force if VARIANTS[name].changes != "length")
    return Help(
        say("how_to_play", title=rules.kind.title),
        family.steps(rules),
        term(rules.kind, "points"),
        family.points(rules),
        [say(f"variant.{name}.help") for name in named],
        family.how_it_ends(rules),
    )


def on_offer(kind: RuleSet) -> dict[str, Any]:
    """A game, as it is offered to someone who sets one up."""
    return {
        "pitch": say(f"pitch.{kind.name}"),
        "terms": entry(f"family.{kind.family.name}"),
        "variants": {
            name: VARIANTS[name]._asdict() | entry(f"variant.{name}") for name in kind.options
        },
    }
