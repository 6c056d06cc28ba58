"""The pretrained models that Halfsaid may download, and what the user is told each is for."""

from halfsaid.models.encoders import clip_files, speech
from halfsaid.models.encoders.sentences import ENCODERS

USES = {
    clip_files.DEFAULT_CLIP: "Looks at the pictures. Without it, bots read a deck's notes.",
    clip_files.LARGE_CLIP: "--model large, which sees more in a deck without notes.",
    ENCODERS["large"]: "Reads notes, clues, and Dibs things and reasons.",
    ENCODERS["small"]: "--encoder small, and the lab's panel.",
    ENCODERS["multilingual"]: "--encoder multilingual.",
    speech.DEFAULT_WHISPER: "Clues that are spoken or sung.",
}
