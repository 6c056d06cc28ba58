"""Finds the help that a clue strategy had in the lab, and that other strategies may have lacked.

The bots that judge clues (the panel) read each card's written notes, and a gloss that explains some
ready-made clues. A clue that draws on either is easier for them than it would be for people.
"""

from collections.abc import Callable, Mapping, Sequence

from halfsaid.arena.lab.deals import Trial
from halfsaid.arena.lab.listeners import Listeners
from halfsaid.cards.bank import clue_key, load_bank

# Less than this share of a strategy's clues is luck, not help.
_NOTABLE = 0.05


def advantages_of(
    trials: Mapping[str, Sequence[Trial]], listeners: Listeners
) -> dict[str, list[str]]:
    """For each strategy, a sentence on each kind of help that a notable share of its clues had."""
    notes = {card.id: card.notes for card in listeners.deck if card.notes}
    listed = {card: set(map(clue_key, each.clues)) for card, each in notes.items()}
    written = {
        card: set(map(clue_key, (each.description, *each.themes))) for card, each in notes.items()
    }
    # What the storyteller's own notes or the bank hold, it can come by honestly.
    bank = load_bank(language=listeners.deck.language)
    open_to_all = {clue_key(clue.text) for clue in bank}.union(*listed.values(), *written.values())
    second = {card.id: card.second_notes for card in listeners.deck if card.second_notes}
    secret = {
        card: set(map(clue_key, (each.description, *each.themes))) - open_to_all
        for card, each in second.items()
    }
    helps: dict[str, Callable[[Trial], bool]] = {
        "were listed for their card in the deck's notes, by a writer who saw the picture": (
            lambda trial: clue_key(trial.clue) in listed.get(trial.card, ())
        ),
        "quote their card's themes or description": (
            lambda trial: clue_key(trial.clue) in written.get(trial.card, ())
        ),
        "quote what only the panel's notes say of their card": (
            lambda trial: clue_key(trial.clue) in secret.get(trial.card, ())
        ),
        "have a gloss, which the panel reads and people never see": (
            lambda trial: trial.clue in listeners.glossed
        ),
    }
    return {
        name: [
            f"{count / len(some):.0%} of its clues {what}."
            for what, had in helps.items()
            if (count := sum(map(had, some))) >= _NOTABLE * len(some)
        ]
        for name, some in trials.items()
    }
