"""Words the *motifs* that bots see in a picture, which are stored by their English names."""

from collections.abc import Mapping

from halfsaid import languages
from halfsaid.presenter.catalogue import cached_by_language, reader


def motif_in_words(name: str) -> str:
    """In the reader's language, if its lexicon.txt has the name."""
    return _names().get(name, name)


def motifs_seen(note: Mapping[str, object]) -> list[str]:
    """What a bot's note says that it saw. A user's own bot may have put anything there."""
    saw = note.get("saw")
    names = saw if isinstance(saw, list) else []
    return [motif_in_words(name) for name in names if isinstance(name, str)]


@cached_by_language(16)
def _names() -> dict[str, str]:
    path = languages.folder(reader().code) / "lexicon.txt"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    pairs = (line.partition("|") for line in lines)
    return {english: theirs for english, _, theirs in pairs if theirs}
