"""Runs a game behind PettingZoo's turn-by-turn (AEC) interface, for agents that learn to play.

A `Coding` turns what a seat may know into arrays, and numbered actions into moves. A move may take
several actions, and those taken so far are the draft.
"""

import operator
import secrets
from collections.abc import Mapping
from typing import Any, ClassVar

from gymnasium import spaces
from pettingzoo import AECEnv

from halfsaid.engine import Actor, Bot, IllegalMove, Match, Record, Rules, View
from halfsaid.env.coding import Coding, Draft, Observation
from halfsaid.env.info import Info
from halfsaid.env.rewards import Earnings
from halfsaid.env.trained_bot import Policy, TrainedBot
from halfsaid.errors import HalfsaidError
from halfsaid.seeds import derive_seed

RENDER_MODES = ("ansi", "human")


class HalfsaidEnv(AECEnv):  # type: ignore[misc]
    """Made by `env`. The agents are the seats that learn; bots move inside `reset` and `step`."""

    metadata: ClassVar = {
        "name": "halfsaid_v0",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules,
        coding: Coding,
        bots: Mapping[int, str],
        earnings: Earnings,
        render_mode: str | None,
    ) -> None:
        self.rules, self.render_mode = rules, render_mode
        self.deck, self.cards, self.words = coding.deck, coding.cards, coding.words
        self.fit, self.actions, self.features = coding.fit, coding.actions, coding.features
        self._coding, self._bot_names, self._earnings = coding, dict(bots), earnings
        self._seats = {f"player_{seat}": seat for seat in range(rules.players) if seat not in bots}
        self.possible_agents = list(self._seats)
        self.observation_spaces = {agent: coding.observation_space() for agent in self._seats}
        self.action_spaces = {agent: coding.action_space() for agent in self._seats}
        self.agents: list[str] = []
        self._seed, self._deals = secrets.randbits(64), 0
        self._dealt: Match | None = None
        self._draft: Draft = ()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[Any]:
        return self.action_spaces[agent]

    @property
    def _match(self) -> Match:
        if self._dealt is None:
            raise HalfsaidError("No game has been dealt: call reset() first.")
        return self._dealt

    @property
    def record(self) -> Record:
        """The game so far, for `halfsaid replay`. It holds every secret: keep it from agents."""
        return self._match.record

    def view(self, agent: str) -> View:
        """All that an agent may know, as a bot is given it."""
        if agent not in self._seats:
            raise HalfsaidError(f"The agents are {', '.join(self._seats)}; not {agent!r:.80}.")
        return self._match.view(self._seats[agent])

    def as_bot(self, choose: Policy) -> TrainedBot:
        """A whole bot whose every action is `choose(observation)`, for tables with these rules."""
        if not callable(choose):
            raise HalfsaidError(f"as_bot takes a function of an observation, not {choose!r:.80}.")
        return TrainedBot(self.rules, self._coding, choose)

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        if seed is not None:
            self._seed, self._deals = operator.index(seed), 0
        # At a large Dibs table, bots may finish a game before any learner is due.
        # `play` returns an outcome only if the game is over, and then another is dealt.
        while self._deal().play(self._bots):
            pass
        self.agents = list(self._seats)
        self._draft = ()
        # The rewards that each agent has had in this game.
        self._paid = dict.fromkeys(self.agents, 0.0)
        self.rewards, self._cumulative_rewards = self._paid.copy(), self._paid.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self._update_selection_and_infos()

    def _deal(self) -> Match:
        rules, kit, game = self.rules, self._coding.kit, (self._seed, self._deals)
        self._deals += 1
        self._dealt = match = Match(rules, self.cards, derive_seed(*game, "deal"))
        names = [self._bot_names.get(seat, f"player_{seat}") for seat in range(rules.players)]
        match.record.about |= {"names": names, "setup": self._coding.setup.to_json()}
        self._bots: dict[Actor, Bot] = {}
        if kit:
            # The kit is the loaded cards and models. Its officials have no seat: the Dibs referee.
            match.record.about["sources"] = list(kit.sources)
            self._bots |= kit.officials(rules)
            for seat, name in self._bot_names.items():
                self._bots[seat] = kit.bot(name, rules, derive_seed(*game, "bot", seat))
        return match

    def observe(self, agent: str) -> Observation:
        view = self.view(agent)
        is_due = bool(view.due) and agent == self.agent_selection
        return self._coding.observe(view, self._draft if is_due else None)

    def step(self, action: Any) -> None:
        """A refused action raises, and changes nothing."""
        match = self._match
        if not self.agents:
            raise IllegalMove("The game is over: call reset() for another.")
        if self.terminations[agent := self.agent_selection] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        view = self.view(agent)
        draft = (*self._draft, self._coding.checked(action, view, self._draft))
        self._cumulative_rewards[agent] = 0.0
        if (move := self._coding.move(view, draft)) is None:
            self._draft = draft
            self.rewards = dict.fromkeys(self.agents, 0.0)
            return
        match.apply(view.seat, move)
        self._draft = ()
        outcome = match.play(self._bots)
        earned = self._earnings(self.view(agent), outcome)
        self.rewards = {a: float(earned[self._seats[a]]) - self._paid[a] for a in self.agents}
        self._paid = {a: float(earned[seat]) for a, seat in self._seats.items()}
        self._accumulate_rewards()
        if outcome:
            self.terminations = dict.fromkeys(self.agents, True)
        self._update_selection_and_infos()

    def _update_selection_and_infos(self) -> None:
        due, outcome = self._match.due(), self._match.outcome()
        self.agent_selection = f"player_{due[0]}" if due else self.agents[0]
        self.infos = {}
        for agent, seat in self._seats.items():
            view = self._match.view(seat)
            self.infos[agent] = Info(
                phase=view.phase.value,
                said=self._coding.said(view) or "",
                score=view.scores[seat],
                won=outcome.won[seat] if outcome else 0.0,
            )
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """What everyone at the table can see."""
        view, outcome = self._match.view(0).public(), self._match.outcome()
        position = f"Over: {outcome.reason}." if outcome else self._coding.describe(view)
        text = f"{position}\nPhase: {view.phase}. Scores: {', '.join(map(str, view.scores))}."
        if self.render_mode == "human":
            print(text, end="\n\n")
            return None
        return text

    def close(self) -> None:
        """There is nothing to release."""
