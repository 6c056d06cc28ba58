"""Checks a user's arguments, and builds the PettingZoo environment that they describe."""

from collections.abc import Mapping, Sequence

from halfsaid.agent.families import kit_class
from halfsaid.agent.setup import Setup
from halfsaid.engine.families import Family
from halfsaid.engine.rules import Rules, rule_set
from halfsaid.env.aec import RENDER_MODES, HalfsaidEnv
from halfsaid.env.coding import Coding, Material
from halfsaid.env.rewards import REWARDS
from halfsaid.errors import HalfsaidError


def env(
    game: str = "dixit",
    players: int | None = None,
    *,
    bots: str | Mapping[int, str] | None = None,
    reward: str | None = None,
    clues: Sequence[str] | None = None,
    things: Sequence[str] | None = None,
    fit: bool = True,
    setup: Setup | None = None,
    render_mode: str | None = None,
    **variants: object,
) -> HalfsaidEnv:
    """A PettingZoo AEC environment. docs/environment.md describes it.

    `bots` maps seats to bots' names, or is one name for every seat but 0. The other seats learn.
    `clues` or `things` replaces what learners may say. `variants` are fields of `Rules`.
    """
    seats = rule_set(game).usual_players if players is None else players
    rules = Rules.from_json({**variants, "game": game, "players": seats})
    coding = _coding_class(rules.kind.family)
    lists = {"clues": clues, "things": things}
    for name, words in lists.items():
        if words is not None and name != coding.WORDS:
            raise HalfsaidError(f"{rules.kind.title} is played with {coding.WORDS}, not {name}.")
    if (reward := reward or coding.REWARD) not in REWARDS:
        raise HalfsaidError(f"reward is one of {', '.join(REWARDS)}; not {reward!r:.80}.")
    if render_mode not in (None, *RENDER_MODES):
        raise HalfsaidError(f"render_mode is {' or '.join(RENDER_MODES)}, not {render_mode!r:.80}.")
    if seated := _seated(bots, seats):
        kit_class(rules).check_table(rules, setup or Setup(), list(seated.values()))
    material = Material(
        rules, setup, words=lists[coding.WORDS], with_fit=bool(fit), has_bots=bool(seated)
    )
    return HalfsaidEnv(
        rules, coding(material), bots=seated, earnings=REWARDS[reward], render_mode=render_mode
    )


def _coding_class(family: Family) -> type[Coding]:
    """The class that turns this family of games into arrays and numbered actions.

    Each is imported only when it is asked for, since it brings its family's models with it.
    """
    match family:
        case Family.DIXIT:
            from halfsaid.env.dixit import DixitCoding

            return DixitCoding
        case Family.DIBS:
            from halfsaid.env.dibs import DibsCoding

            return DibsCoding


def _seated(bots: object, players: int) -> dict[int, str]:
    """The name of the bot in each seat that has one."""
    if bots is None:
        return {}
    if isinstance(bots, str):
        return dict.fromkeys(range(1, players), bots)
    if not isinstance(bots, Mapping) or not all(isinstance(name, str) for name in bots.values()):
        raise HalfsaidError(
            f"bots is a name, or seats and names such as {{1: 'hard'}}; not {bots!r:.80}."
        )
    for seat in bots:
        if seat not in range(players):
            raise HalfsaidError(f"There is no seat {seat!r}: seats are 0 to {players - 1}.")
    if len(bots) == players:
        raise HalfsaidError("bots fills every seat. Leave at least one to learn.")
    return {int(seat): name for seat, name in bots.items()}
