"""Sets up the panel, the bots that vote on clues in the lab, and lists how it may be biased.

A panel that sees the cards just as the storyteller does would understand it too well. So it gets
another sentence encoder and a second set of notes (written descriptions of the cards), and the
report says what the two still have in common.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from halfsaid.agent import plugins
from halfsaid.agent.dixit.user_guessers import Guesser, load_guesser
from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import is_built_in
from halfsaid.cards.decks import Deck
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.sentences import ENCODERS, default_encoder
from halfsaid.models.memory.stored import Memory


@dataclass(frozen=True, kw_only=True)
class Panel:
    """The user's choices for the panel.

    `encoder` names the sentence encoder, `model` the picture model, and `memory` a file made by
    `halfsaid learn`. A `guesser`, by name or as a function, casts the votes in the bots' place.
    """

    encoder: str | None = None
    model: str | None = None
    memory: Path | None = None
    guesser: str | Callable[[str, list[str], Deck], object] | None = None


def panel_setup(panel: Panel, teller: Setup, *, is_english: bool = True) -> Setup:
    """The storyteller's setup, with the second notes and, by default, another encoder."""
    other = "large" if teller.encoder == ENCODERS["small"] else "small"
    return replace(
        teller,
        encoder=panel.encoder or (other if is_english else default_encoder(is_english=False)),
        model=panel.model or teller.model,
        memory=panel.memory,
        no_notes=False,
        second_notes=True,
    )


def guesser_of(panel: Panel) -> Guesser | None:
    if (given := panel.guesser) is None:
        return None
    if isinstance(given, str):
        return load_guesser(given)
    if not plugins.takes(given, 3):
        raise HalfsaidError(f"A guesser is a function of (clue, table, deck), not {given!r:.80}.")
    return Guesser(getattr(given, "__name__", type(given).__name__), given)


def caution(shared: dict[str, str]) -> str | None:
    """A warning for the top of a report, if the panel shares more than a default one would."""
    if grave := [name for name in ("model", "encoder", "notes", "memory") if name in shared]:
        return f"The panel shares the storyteller's {' and '.join(grave)}, so it may be too kind."
    return None


def in_common(ours: Setup, theirs: Setup, deck: Deck) -> dict[str, str]:
    """By name, each thing that may make the panel kinder to this storyteller than people are.

    `ours` is the storyteller's setup, and `theirs` is the panel's.
    """
    memories = [Memory.load(setup.memory) if setup.memory else None for setup in (ours, theirs)]
    # For each of the two, these are the encoders that read its notes or made its memory.
    read_by = [{str(setup.encoder)} for setup in (ours, theirs)]
    for encoders, memory in zip(read_by, memories, strict=True):
        encoders.update([memory.encoder] if memory else [])
    shared = {}
    # The model "notes" means that no picture model is used.
    if ours.model == theirs.model != "notes":
        # Where the panel has notes of its own, the pictures count for little. Sharing the model is
        # then listed as "pictures", which `caution` does not warn of.
        name = "pictures" if all(card.second_notes for card in deck) else "model"
        shared[name] = f"The same CLIP model, {ours.model}."
    if both := read_by[0] & read_by[1]:
        shared["encoder"] = f"The same sentence encoder, {', '.join(sorted(both))}."
    elif all(encoders & {ENCODERS["large"], ENCODERS["small"]} for encoders in read_by):
        shared["training"] = "The two encoders differ, but were trained on much the same texts."
    if alike := sum(bool(c.notes) and c.second_notes in (None, c.notes) for c in deck):
        shared["notes"] = f"The same notes and no others, for {alike} of the {len(deck)} cards."
    elif deck.has_notes:
        shared["themes"] = "The panel knows the storyteller's notes, and a second set of its own."
        if is_built_in(deck.source):
            shared["authors"] = "Both sets of notes are model-written."
    first, second = (set(memory.texts) if memory else set() for memory in memories)
    if overlap := len(first & second):
        shared["memory"] = f"{overlap:,} of the {len(second):,} texts in the panel's memory."
    shared["glosses"] = (
        "The bank's glosses. Both read a clue from the bank with its gloss, which people never "
        "see, unless the notes hold that clue."
    )
    shared["method"] = "The way a fit is worked out: its formula, constants and reference clues."
    return shared
