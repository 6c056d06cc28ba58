"""The options that several commands share, and decorators that add them to a command.

`with_setup` gathers options into a `Setup`: the deck, models and files that the bots use.
`with_variants` gathers the optional rules of the games into a dict. A "panel" here is a heading in
--help.
"""

import functools
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from halfsaid.agent.setup import Setup
from halfsaid.cards.deck_locations import built_in_decks
from halfsaid.engine import GAMES
from halfsaid.engine.rules import VARIANTS
from halfsaid.languages import ENGLISH
from halfsaid.presenter.catalogue import say

_Command = Callable[..., None]
# Each option's name, with its annotation for Typer and its default.
_Options = Mapping[str, tuple[Any, object]]

_SEEING = "What the bots play and see with"
_VARIANTS = "Variants"


def option(metavar: str, text: str, panel: str | None = None, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel, **more)


def _flag(panel: str, name: str, text: str) -> tuple[Any, object]:
    return Annotated[bool, typer.Option(name, help=text, rich_help_panel=panel)], False


def _value(kind: Any, panel: str, metavar: str, text: str) -> tuple[Any, object]:
    return Annotated[kind | None, option(metavar, text, panel)], None


_SETUP: _Options = {
    "deck": _value(
        list[Path],
        _SEEING,
        "DIR",
        f"A folder, a zip, or {' or '.join(built_in_decks())}. Repeat to mix decks.",
    ),
    "language": (
        Annotated[str, option("CODE", "Of the clues or things: en, nl, de or another.", _SEEING)],
        ENGLISH,
    ),
    "model": _value(
        str,
        _SEEING,
        "M",
        "large, notes (no CLIP), a folder, a SigLIP model's ORG/NAME, ARCH/TAG or hf-hub:ORG/NAME.",
    ),
    "no_notes": _flag(_SEEING, "--no-notes", "Have the bots see the pictures alone."),
    "encoder": _value(
        str,
        _SEEING,
        "E",
        "large (default), small, multilingual, a hub name, or spelling (no model).",
    ),
    "memory": _value(Path, _SEEING, "FILE", "A memory written by `learn`."),
    "device": _value(str, _SEEING, "D", "cpu, cuda or mps. Default: the best there is."),
    "clues_file": _value(Path, _SEEING, "FILE", "More clues for storytellers, one a line."),
    "only_clues_file": _flag(_SEEING, "--only-clues-file", "Drop the built-in clues."),
    "categories_file": _value(Path, _SEEING, "FILE", "Dibs categories of your own."),
    "things_file": _value(Path, _SEEING, "FILE", "Dibs things of your own."),
    "llm_url": _value(
        str, _SEEING, "URL", "An OpenAI-compatible endpoint, for llm, vlm, generative or Dibs."
    ),
    "llm_model": _value(str, _SEEING, "NAME", "The model to ask for there."),
    "llm_picture": _flag(_SEEING, "--llm-picture", "Send it the picture as well as the notes."),
    "llm_max_tokens": _value(int, _SEEING, "N", "Tokens a reply, with reasoning. Default: 4096."),
}
# The groups to give `with_setup`: for commands that guess cards, tell clues or play whole games.
SEEING = ("deck", "language", "model", "no_notes", "encoder", "memory", "device")
LLM = ("llm_url", "llm_model", "llm_picture", "llm_max_tokens")
TELLING = (*SEEING, "clues_file", "only_clues_file", *LLM)
EVERY_GAME = tuple(_SETUP)


def game_option(text: str) -> Any:
    """Make the --game option. It is no Enum, so that a wrong name gets the engine's own message."""
    return option("G", f"{', '.join(GAMES)}.{text}", autocompletion=lambda: list(GAMES))


def _variant(name: str) -> tuple[Any, object]:
    variant = VARIANTS[name]
    text = f"{', '.join(game.title() for game in variant.games)}. {say(f'variant.{name}.help')}"
    if not variant.is_switch:
        return Annotated[int | None, option("N", text, _VARIANTS)], variant.default
    if variant.default:
        on = option("", f"{text} On by default.", _VARIANTS, show_default=False)
        return Annotated[bool, on], True
    return _flag(_VARIANTS, f"--{name.replace('_', '-')}", text)


_RULES: _Options = {name: _variant(name) for name in VARIANTS} | {
    "first": _value(int, _VARIANTS, "SEAT", "Who starts, from seat 0. Default: the seed decides.")
}


def _gather(name: str, options: _Options, build: Callable[..., object]) -> Callable[..., _Command]:
    """Show Typer the separate options, and hand the command one argument built from them."""

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            values = {each: given.pop(each) for each in options}
            command(**given, **{name: build(**values)})

        keyword = inspect.Parameter.KEYWORD_ONLY
        own = inspect.signature(command).parameters.values()
        parameters = [p.replace(kind=keyword) for p in own if p.name != name] + [
            inspect.Parameter(each, keyword, default=default, annotation=annotation)
            for each, (annotation, default) in options.items()
        ]
        # Typer reads a command's options from its signature, so the wrapper is given a new one.
        gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        gathered.__annotations__ = {p.name: p.annotation for p in parameters}
        return gathered

    return decorate


def with_setup(*names: str) -> Callable[..., _Command]:
    """Add these options to a command, which receives them as one argument, `setup: Setup`."""
    return _gather("setup", {name: _SETUP[name] for name in names}, Setup)


def _changed(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value != _RULES[name][1]}


def with_variants(*names: str) -> Callable[..., _Command]:
    """Add these variants' options, or all if none is named, to a command.

    It receives them as `variants`: the keywords for `Rules` that the user changed.
    """
    return _gather("variants", {name: _RULES[name] for name in names or _RULES}, _changed)
