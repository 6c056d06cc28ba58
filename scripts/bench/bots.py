"""How well the bots guess and tell, with notes and without CLIP, on rounds that people played."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
from figures import DATA, show

from halfsaid.agent.dixit.guessing import Guess, compare, guess_rounds, mark
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.dixit.turn import tell
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.cards.rounds import Round, read_rounds
from halfsaid.engine import DixitView, Match, Rules, Tell
from halfsaid.models.learning import learn
from halfsaid.models.meanings import Meanings
from halfsaid.models.memory import MemorySense
from halfsaid.models.memory_file import Memory
from halfsaid.models.sentences import SentenceEncoder
from halfsaid.models.sight import Sight
from halfsaid.models.wording import in_words
from halfsaid.progress import SILENT

_BASE = DATA / "dixit-base"
_FOLDS = 5
_RULES = Rules("odyssey", 5, first=0)
_HANDS = 2000
# Set so that people's clues split these listeners in 54% of rounds, as they do the bots.
_BLIND_TASTES = 1.75


def _memory(rounds: Sequence[Round], deck: Deck, path: Path, encoder: str | None = None) -> Path:
    learn(rounds, deck, SentenceEncoder(encoder)).save(path)
    return path


def _report(what: str, rounds: Sequence[Round], guesses: Sequence[Guess], target: str) -> None:
    marks, people = mark(rounds, guesses), compare(rounds, guesses)
    assert marks and people
    show(f"Seat accuracy, {what}", str(marks.accuracy), target)
    show(f"  less people's {people.accuracy.mean:.3f}, round by round", str(people.lead))
    show("  log loss on their votes", f"{people.log_loss:.3f}")
    print(
        "  predicted/real share:", *(f"{ours:.2f}/{real:.2f}" for ours, real in people.calibration)
    )


def _guessing(rounds: list[Round], deck: Deck, folder: Path) -> None:
    def guess(asked: list[Round], taught: list[Round]) -> list[Guess]:
        memory = _memory(taught, deck, folder / "guesser") if taught else None
        return guess_rounds(Sight(deck, model="notes", memory=memory), deck, asked)

    _report("notes", rounds, guess(rounds, []), "0.365")
    folds = [rounds[fold::_FOLDS] for fold in range(_FOLDS)]
    unseen = [each for fold in folds for each in fold]
    for count in (10, 250, 1000, None):
        guesses = []
        for fold in folds:
            taught = [each for other in folds if other is not fold for each in other][:count]
            guesses += guess(fold, taught)
        _report(f"memory of {len(taught):,} rounds", unseen, guesses, "" if count else "0.490")


def _seen(match: Match) -> DixitView:
    return cast(DixitView, match.view(0))


def _listen(what: str, listeners: DixitKit, told: Sequence[tuple[str, str]], target: str) -> None:
    """Each clue is played out: the listeners give decoys from fresh hands, and vote."""
    listeners.declare(clue for _, clue in told)
    deals, finders = iter(range(10**9)), []
    for card, clue in told:
        seed = next(s for s in deals if card in _seen(Match(_RULES, listeners.cards, s)).hand)
        match = Match(_RULES, listeners.cards, seed)
        match.apply(0, Tell(clue, card))
        while not _seen(match).history:
            seat = match.due()[0]
            match.step(seat, listeners.bot("balanced", _RULES, seed * 5 + int(seat)))
        finders.append(_seen(match).history[0].votes.count((card,)))
    _show_finding(f"Found, split: {what}", finders, target)


def _listen_blind(
    what: str, memory: MemorySense, deck: Deck, told: Sequence[tuple[str, str]], target: str
) -> None:
    """The same before four listeners who have only a memory, and have never read the notes."""
    rng, seats, finders = np.random.default_rng(0), np.arange(4), []
    fits = memory.scores([in_words(clue) for _, clue in told])
    for (card, _), fit in list(zip(told, fits, strict=True)) * 3:
        at = deck.ids.index(card)
        sensed = fit + _BLIND_TASTES * rng.standard_normal((4, len(deck)))
        hands = rng.permutation(np.delete(np.arange(len(deck)), at))[:24].reshape(4, 6)
        rivals = sensed[:, hands[seats, np.take_along_axis(sensed, hands, 1).argmax(axis=1)]]
        np.fill_diagonal(rivals, -np.inf)
        finders.append(int((sensed[:, at] > rivals.max(axis=1)).sum()))
    _show_finding(f"  {what}", finders, target)


def _show_finding(what: str, finders: Sequence[int], target: str) -> None:
    found, split = np.mean(finders) / 4, np.mean([0 < count < 4 for count in finders])
    show(what, f"{found:.1%}, {split:.1%}", target)


def _tellings(kit: DixitKit, hands: int) -> list[tuple[str, str]]:
    rng = random.Random(0)
    turns = (kit.turn(_RULES, rng.sample(kit.cards, 6), rng) for _ in range(hands))
    return [tell(kit.strategy("balanced"), turn)[:2] for turn in turns]


def _telling(rounds: list[Round], deck: Deck, folder: Path) -> None:
    tellers, others = rounds[::2], rounds[1::2]
    theirs = _memory(others, deck, folder / "listeners", "small")
    listeners = DixitKit(Setup(deck=_BASE, model="notes", memory=theirs))
    reader = Meanings(SentenceEncoder("small"), SILENT)
    blind = MemorySense(Memory.load(theirs), theirs, deck, reader, SILENT)

    def listen(what: str, told: Sequence[tuple[str, str]], target: str = "") -> None:
        _listen(what, listeners, told, target)
        _listen_blind("before listeners without notes", blind, deck, told, target)

    for what, memory in (("notes", None), ("memory", _memory(tellers, deck, folder / "teller"))):
        kit = DixitKit(Setup(deck=_BASE, model="notes", memory=memory))
        listen(f"balanced with {what}", _tellings(kit, _HANDS), "40-60%, 60%")
    listen("people's clues", [(str(r.target), r.clue) for r in tellers[:_HANDS]])
    described = [(card.id, card.notes.description) for card in deck if card.notes]
    listen("descriptions", described * 6)


def main() -> None:
    cards, clues = zip(*_tellings(DixitKit(Setup(model="notes")), 500), strict=True)
    show("Different clues in 500 hands of our own deck", str(len(set(clues))), "350")
    show("Different cards", str(len(set(cards))), "70")
    if not _BASE.is_dir():
        print(f"The rest needs people's rounds in {DATA}.")
        return
    deck = load_deck(_BASE)
    rounds = [
        each for path in sorted(DATA.glob("rounds-*.csv")) for each in read_rounds(path, deck)
    ]
    with tempfile.TemporaryDirectory() as folder:
        _telling(rounds, deck, Path(folder))
        _guessing(rounds, deck, Path(folder))


if __name__ == "__main__":
    main()
