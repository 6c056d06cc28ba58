"""How the bots' clues fare with other bots. `blind_vote.py` puts them before a fresh voter."""

import itertools
import random
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import numpy as np
from bot_rounds import as_round, reveals
from figures import DATA, base_decks, show

from halfsaid.agent.dixit.adapting import aim_after
from halfsaid.agent.dixit.guess_accuracy import mark
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.dixit.turn import tell
from halfsaid.agent.setup import Setup
from halfsaid.cards.bank import clue_key
from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import read_rounds
from halfsaid.engine import Bot, DixitView, Match, Move, Reasoned, Reveal, Rules, View, Vote
from halfsaid.languages import ENGLISH, shipped
from halfsaid.models.arrays import softmax
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.memory.learning import learn

_HANDS = _ROUNDS = 2000
_GAMES = 1000
_FIVE = Rules("dixit", 5)
_SIMULATED_PLAYERS, _ROUNDS_TO_ADAPT = 100, 40


class LookUp:
    """Votes for a card whose notes hold the clue, and otherwise plays as `balanced`."""

    def __init__(self, noted: dict[str, set[str]], built_in: Bot) -> None:
        self._noted, self._built_in = noted, built_in

    def act(self, view: View) -> Move | Reasoned:
        assert isinstance(view, DixitView)
        if view.phase == "vote" and view.clue:
            for card in view.votable:
                if clue_key(view.clue) in self._noted[card]:
                    return Vote((card,))
        return self._built_in.act(view)


def _found(reveal: Reveal) -> float:
    return fmean(reveal.card in votes for votes in reveal.votes if votes)


def _among_bots(what: str, kit: DixitKit, rules: Rules, judge: DixitKit, target: str = "") -> None:
    """`judge` guesses as `halfsaid guess` does, by its fit alone."""
    played = list(itertools.islice(reveals(kit, rules), _ROUNDS))
    judge.declare(each.clue for each in played)
    guesses = [softmax(judge.fit([each.clue], each.table)[0]) for each in played]
    marks = mark(list(map(as_round, played)), guesses)
    assert marks
    found = list(map(_found, played))
    shares = fmean(found), fmean(0 < share < 1 for share in found), marks.accuracy.mean
    figures = " ".join(f"{share:.0%}" for share in shares)
    show(f"{what}, {rules.game} for {rules.players}: found, split, guessed", figures, target)


def _variety(language: str) -> None:
    kit = DixitKit(Setup(language=language))
    rng, strategy = random.Random(0), kit.strategy("balanced")
    turns = (kit.turn(_FIVE, rng.sample(kit.cards, _FIVE.hand_size), rng) for _ in range(_HANDS))
    clues = {tell(strategy, turn).clue for turn in turns}
    target = "1,200" if language == ENGLISH else "800"
    show(f"Different clues in {_HANDS:,} hands, {language}", f"{len(clues):,}", target)


def _looking_up(kit: DixitKit) -> None:
    rules, won = Rules("dixit", 4), []
    notes = {card.id: card.notes for card in kit.deck if card.notes}
    noted = {card: set(map(clue_key, each.themes + each.clues)) for card, each in notes.items()}
    for game in range(_GAMES):
        bots = [kit.bot("hard", rules, 4 * game + seat) for seat in range(rules.players)]
        bots[0] = LookUp(noted, kit.bot("balanced", rules, 4 * game))
        outcome = Match(rules, kit.cards, game).play(dict(enumerate(bots)))
        assert outcome
        won.append(outcome.won[0])
    show("Wins of a look-up in the notes against three hard bots", f"{fmean(won):.0%}", "under 35%")


def _finds(kit: DixitKit, aim: float, knack: float, rng: random.Random) -> bool:
    """One round with a player for whom the storyteller's card fits better by `knack`."""
    dealt = rng.sample(kit.cards, _FIVE.hand_size * (_FIVE.players - 1))
    hand, *hands = np.reshape(dealt, (-1, _FIVE.hand_size)).tolist()
    turn = kit.turn(_FIVE, hand, rng)
    turn.aim = aim
    card, clue, *_ = tell(kit.strategy("balanced"), turn)
    table = [card, *(held[kit.fit([clue], held).argmax()] for held in hands)]
    own, *decoys = kit.tastes("normal", rng.getrandbits(32)).for_voting(clue, table)
    return own + knack > max(decoys)


def _adapting(kit: DixitKit, knacks: Iterable[float]) -> None:
    rng = random.Random(0)
    for knack in knacks:
        before, after = [], []
        for _ in range(_SIMULATED_PLAYERS):
            findings: list[float] = []
            # The player tells one round in five, which teaches the bots nothing.
            for _ in range(_ROUNDS_TO_ADAPT * (_FIVE.players - 1) // _FIVE.players):
                findings.append(_finds(kit, aim_after(findings), knack, rng))
            before += [_finds(kit, aim_after([]), knack, rng) for _ in range(10)]
            after += [_finds(kit, aim_after(findings), knack, rng) for _ in range(10)]
        what = f"A simulated player finds, at first and after {_ROUNDS_TO_ADAPT} rounds"
        show(what, f"{fmean(before):.0%} {fmean(after):.0%}", "40-65% after")


def _own_deck() -> None:
    kit = DixitKit(Setup())
    for language in shipped("clues"):
        _variety(language)
    for rules, target in (
        (Rules("dixit", 3), ""),
        (Rules("dixit", 4), "guessed 45-66%"),
        (_FIVE, "split 60%"),
        (Rules("dixit", 6), "guessed 45-66%"),
        (Rules("odyssey", 12), "guessed 45-66%"),
        (Rules("team", 8), ""),
    ):
        _among_bots("The first deck", kit, rules, kit, target)
    _among_bots("With mimes and songs", kit, Rules("dixit", 5, mime_and_song=True), kit)
    _looking_up(kit)
    _adapting(kit, (-1.05, 1.2))


def _base_deck(folder: Path) -> None:
    decks = base_decks(folder)
    deck = load_deck(decks[8])
    rounds = read_rounds(DATA / "rounds-learn.csv", deck)
    learn(rounds, deck, SentenceEncoder()).save(folder / "memory")
    rich = DixitKit(Setup(deck=decks[300]))
    _among_bots("Pixels", DixitKit(Setup(deck=decks[0])), _FIVE, rich, "guessed 45-60%")
    _among_bots("8 themes", DixitKit(Setup(deck=decks[8])), _FIVE, rich)
    _among_bots("300 themes", rich, _FIVE, rich)
    _among_bots("A memory", DixitKit(Setup(deck=decks[8], memory=folder / "memory")), _FIVE, rich)


def main() -> None:
    _own_deck()
    if not DATA.is_dir():
        print(f"The rest needs people's rounds in {DATA}.")
        return
    print("The base game's cards. The guesser reads their 300 themes.")
    with tempfile.TemporaryDirectory() as folder:
        _base_deck(Path(folder))


if __name__ == "__main__":
    main()
