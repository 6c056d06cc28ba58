"""Asks a language model for the game's language. The prompts themselves are English."""

from halfsaid.languages import ENGLISH
from halfsaid.languages.conventions import EnglishConventions

_PLAYED_IN = "The game is played in {name}."
_WRITE_IN = (
    "Write in {name}, as its native speakers would, with their own sayings and titles. "
    "Keep in English only a form's labels and fixed choices, and any refusal."
)


def played_in(prompt: str, language: str) -> str:
    """For a model that only reads the game's words."""
    return _followed_by(prompt, _PLAYED_IN, language)


def written_in(prompt: str, language: str) -> str:
    """For a model whose words the players will see."""
    return _followed_by(prompt, f"{_PLAYED_IN} {_WRITE_IN}", language)


def _followed_by(prompt: str, line: str, language: str) -> str:
    if language == ENGLISH:
        return prompt
    return f"{prompt}\n\n{line.format(name=EnglishConventions().language(language))}"
