"""The models that Halfsaid may use, and whether each is on this machine."""

from typing import NamedTuple

from halfsaid.models.dibs.entailment import ENTAILMENT_MODEL
from halfsaid.models.encoders import clip_files, speech
from halfsaid.models.encoders.sentences import ENCODERS
from halfsaid.models.runtime import hub


class Model(NamedTuple):
    repo: str
    use: str
    at_hand: bool


def inventory() -> list[Model]:
    uses = {
        clip_files.DEFAULT_CLIP: "Looks at the pictures. Without it, bots read a deck's notes.",
        ENCODERS["large"]: "Reads notes, clues and Dibs things.",
        ENCODERS["small"]: "--encoder small, and the lab's panel.",
        ENCODERS["multilingual"]: "--encoder multilingual.",
        speech.DEFAULT_WHISPER: "Clues that are spoken or sung.",
        ENTAILMENT_MODEL: "Dibs: reasons, new things and new categories.",
    }
    return [Model(repo, use, bool(hub.at_hand(repo))) for repo, use in uses.items()]
