"""Help that a storyteller had, and that its rivals may have lacked."""

from collections.abc import Sequence

from halfsaid.arena.lab.deals import Trial
from halfsaid.arena.lab.listeners import Listeners
from halfsaid.cards.bank import clue_key

# Less than this share of a strategy's clues is luck, not help.
_NOTABLE = 0.05


class Advantages:
    def __init__(self, listeners: Listeners) -> None:
        noted = [(card.id, card.notes) for card in listeners.deck if card.notes]
        self._listed = {card: set(map(clue_key, notes.clues)) for card, notes in noted}
        self._written = {
            card: set(map(clue_key, (notes.description, *notes.themes))) for card, notes in noted
        }
        self._glossed = listeners.glossed

    def of(self, trials: Sequence[Trial]) -> list[str]:
        """Each in a sentence."""
        counts = {
            "were listed for their card in the deck's notes, by a writer who saw the picture": sum(
                _is_among(trial, self._listed) for trial in trials
            ),
            "quote their card's themes or description": sum(
                _is_among(trial, self._written) for trial in trials
            ),
            "have a gloss, which the panel reads and people never see": sum(
                trial.clue in self._glossed for trial in trials
            ),
        }
        return [
            f"{count / len(trials):.0%} of its clues {what}."
            for what, count in counts.items()
            if count >= _NOTABLE * len(trials)
        ]


def _is_among(trial: Trial, by_card: dict[str, set[str]]) -> bool:
    return clue_key(trial.clue) in by_card.get(trial.card, ())
