"""How varied the bots' clues are, and how many listeners find their cards."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from figures import DATA, base_decks, show

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.dixit.turn import tell
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import load_deck
from halfsaid.cards.rounds import read_rounds
from halfsaid.engine import DixitView, Match, Rules, Tell
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.memory.learning import learn

_HANDS = 2000


class Told(NamedTuple):
    seed: int
    card: str
    clue: str
    predicted: float


def _seen(match: Match) -> DixitView:
    return cast(DixitView, match.view(0))


def tellings(kit: DixitKit, rules: Rules, hands: int = _HANDS) -> list[Told]:
    told = []
    for seed in range(hands):
        hand = _seen(Match(rules, kit.cards, seed)).hand
        turn = kit.turn(rules, hand, random.Random(seed))
        card, clue, *_ = tell(kit.strategy("balanced"), turn)
        told.append(Told(seed, card, clue, float(turn.share([clue])[0, hand.index(card)])))
    return told


def found_share(listeners: DixitKit, rules: Rules, told: Sequence[Told]) -> float:
    """Each clue is played out: normal bots give decoys from their hands, and vote."""
    listeners.declare((each.clue for each in told), by_person=bool(rules.humans))
    shares = []
    for seed, card, clue, _ in told:
        match = Match(rules, listeners.cards, seed)
        match.apply(0, Tell(clue, card))
        while not (history := _seen(match).history):
            for seat in match.due():
                match.step(seat, listeners.bot("normal", rules, seed * 12 + int(seat)))
        shares.append(np.mean([card in votes for votes in history[0].votes if votes]))
    return float(np.mean(shares))


def _show(what: str, teller: DixitKit, listeners: DixitKit, players: int, target: str) -> None:
    # Other listeners have not read the storyteller's notes, so they hear a clue as a person's.
    rules = Rules("odyssey", players, first=0, humans=() if listeners is teller else (0,))
    told = tellings(teller, rules)
    found, predicted = found_share(listeners, rules, told), np.mean([t.predicted for t in told])
    show(f"{what}: found, predicted", f"{found:.1%}, {predicted:.1%}", target)


def _own_deck() -> None:
    kit = DixitKit(Setup())
    told = tellings(kit, Rules("odyssey", 5, first=0))
    show(f"Different clues in {_HANDS:,} hands", f"{len({t.clue for t in told}):,}", "1,500")
    for players in (3, 4, 6, 7, 12):
        _show(f"Among {players} normal bots", kit, kit, players, "40-60%")
    panel = DixitKit(Setup(model="notes", encoder="small", second_notes=True))
    for players in (4, 5, 8):
        _show(
            f"Before readers of the second notes, {players} players", kit, panel, players, "40-60%"
        )


def _base_deck(folder: Path) -> None:
    decks = base_decks(folder)
    kits = {themes: DixitKit(Setup(deck=deck)) for themes, deck in decks.items()}
    deck = load_deck(decks[8])
    rounds = read_rounds(DATA / "rounds-learn.csv", deck)
    learn(rounds, deck, SentenceEncoder()).save(folder / "memory")
    readers = DixitKit(Setup(deck=decks[300], model="notes"))
    knowers = DixitKit(Setup(deck=decks[8], model="notes", memory=folder / "memory"))
    _show("From pixels, before readers of 300 themes", kits[0], readers, 5, "42-60%")
    _show("From pixels, before a memory of people's rounds", kits[0], knowers, 5, "42-60%")
    _show("From 8 themes, before readers of 300", kits[8], readers, 5, "")
    _show("From 300 themes, before a memory of people's rounds", kits[300], knowers, 5, "40-60%")
    _show("From a memory, before readers of 300 themes", knowers, readers, 5, "")
    for what, kit in (("pixels", kits[0]), ("8 themes", kits[8]), ("a memory", knowers)):
        for players in (3, 12):
            _show(f"Among {players} normal bots, with {what}", kit, kit, players, "40-60%")


def main() -> None:
    _own_deck()
    if not DATA.is_dir():
        print(f"The rest needs people's rounds in {DATA}.")
        return
    with tempfile.TemporaryDirectory() as folder:
        _base_deck(Path(folder))


if __name__ == "__main__":
    main()
