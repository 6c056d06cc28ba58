"""Loading and seating users' plugins, named as FILE.py:NAME, module:NAME or an entry point.

A plugin is a strategy, which only chooses a card and a clue, or a whole bot, which has `act(view)`
and makes every move.
"""

import importlib.metadata
import inspect
import operator
import os
import random
from collections.abc import Callable, Iterable
from inspect import Parameter
from pathlib import Path
from typing import Any, NamedTuple

from halfsaid.agent.llm.bot_names import model_named
from halfsaid.agent.plugin_files import gather
from halfsaid.agent.plugin_imports import folder_holding, import_by_name, import_file
from halfsaid.engine import Bot, Rules
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message

_ENTRY_POINTS = "halfsaid.strategies"
# Plugins that `pin` has loaded, by name.
_pinned: dict[str, Any] = {}


class Extras(NamedTuple):
    """What the game can offer a whole bot's constructor. Each is made only if asked for.

    `built_in` is a built-in bot to hand moves to, and `fit` is a function that scores clues against
    cards. Dibs has no deck and no fit.
    """

    built_in: Callable[[], Bot]
    deck: Callable[[], object] = lambda: None
    fit: Callable[[], object] = lambda: None


def load_plugin(name: str, known: Iterable[str]) -> Any:
    """Load a plugin by name. A strategy's class is built here, and a whole bot's by `seat`."""
    plugin = _pinned[name] if name in _pinned else _load(target_of(name, known))
    if isinstance(plugin, type) and not is_whole_bot(plugin):
        try:
            plugin = plugin()
        except (Exception, SystemExit) as error:
            raise _cannot_load(name, error) from error
        if not callable(plugin):
            raise HalfsaidError(f"The class {name} needs act(view) or __call__(turn).")
    return plugin


def target_of(name: str, known: Iterable[str]) -> str:
    """Locate a plugin, or raise an error that lists `known`, the built-in names."""
    if target := locate(name):
        return target
    raise HalfsaidError(Message("play.no_bot", name=repr(name), known=", ".join(known)))


def locate(name: str, folder: Path | None = None) -> str | None:
    """A user's plugin as /FILE.py:NAME or module:NAME, without running it. None for other names."""
    if model_named(name):
        return None
    # The name is split from the right, since a Windows path has a colon of its own.
    source, _, attribute = name.rpartition(":")
    if source.endswith(".py"):
        return f"{((folder or Path()) / Path(source).expanduser()).absolute()}:{attribute}"
    if source:
        return name
    for point in importlib.metadata.entry_points(group=_ENTRY_POINTS, name=name):
        return f"{point.module}:{point.attr}"
    return None


def pin(name: str, target: str) -> None:
    """Load `target` now, so that `name` keeps that code in this process despite later edits."""
    _pinned[name] = _load(target)


def source_files(target: str) -> dict[str, bytes]:
    """The code of a located plugin and of the user's modules that it imports, by relative path."""
    source = target.rpartition(":")[0]
    if source.endswith(".py"):
        return gather(Path(source).parent, Path(source))
    path = Path(import_by_name(source).__file__ or "")
    if path.suffix != ".py" or source.partition(".")[0] == "halfsaid":
        return {}
    # The root is the folder that holds the module's top-level package.
    root = path.parents[source.count(".") + (path.name == "__init__.py")]
    # Beside an installed package lies every other library, so only its own files are gathered.
    is_installed = root.name in ("site-packages", "dist-packages")
    return gather(root, path, package=source.partition(".")[0] if is_installed else None)


def source_folder(target: str) -> Path:
    """The folder of a located plugin's file, or that which holds its top-level package.

    None of its code is run.
    """
    source = target.rpartition(":")[0]
    if source.endswith(".py"):
        return Path(os.path.abspath(source)).parent  # noqa: PTH100  (links are not followed)
    return folder_holding(source.partition(".")[0])


def _load(target: str) -> Any:
    source, _, attribute = target.rpartition(":")
    try:
        module = import_file(Path(source)) if source.endswith(".py") else import_by_name(source)
    except HalfsaidError:
        raise
    except (Exception, SystemExit) as error:
        raise _cannot_load(target, error) from error
    try:
        plugin = operator.attrgetter(attribute)(module)
    except AttributeError:
        plugin = None
    if not (callable(plugin) or is_whole_bot(plugin)):
        raise HalfsaidError(f"{source} has no function or class called {attribute!r}.")
    return plugin


def _cannot_load(name: str, error: BaseException) -> HalfsaidError:
    return HalfsaidError(f"Cannot load {name}: {type(error).__name__}: {error}")


def is_whole_bot(plugin: object) -> bool:
    return callable(getattr(plugin, "act", None))


def takes(function: Any, arguments: int) -> bool:
    """Whether a function can be called with this many positional arguments."""
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    return True


def declared_clues(plugin: object) -> tuple[str, ...] | None:
    """The clues in a plugin's attribute `clues`, or None if it does not say what it may tell."""
    clues = getattr(plugin, "clues", None)
    # A whole bot may have a method of that name.
    if clues is None or callable(clues) or isinstance(clues, property):
        return None
    listed = list(clues) if isinstance(clues, Iterable) and not isinstance(clues, str) else [None]
    if not all(isinstance(clue, str) for clue in listed):
        raise HalfsaidError(f"A strategy's `clues` must be a list of strings, not {clues!r:.80}.")
    declared = tuple(sorted(map(str, listed)))
    for clue in declared:
        check_text(clue, "declared clue")
    return declared


def seat(plugin: Any, rules: Rules, seed: int, extras: Extras | None = None) -> Bot:
    """Make a whole bot ready for one game.

    A class is built anew, with whichever of `rules`, `seed`, `rng` and the extras its constructor
    names. Anything else is used as it is.
    """
    bot: Bot = plugin
    if isinstance(plugin, type):
        wanted = inspect.signature(plugin).parameters
        offered = {"rules": rules, "seed": seed, "rng": random.Random(seed)}
        given = {name: value for name, value in offered.items() if name in wanted}
        for name, make in extras._asdict().items() if extras else ():
            if name in wanted and not _has_own_default(wanted[name]):
                given[name] = make()
        for name, asked in wanted.items():
            is_gathering = asked.kind in (asked.VAR_POSITIONAL, asked.VAR_KEYWORD)
            if asked.default is asked.empty and not (is_gathering or name in given):
                raise HalfsaidError(
                    f"The class {plugin.__name__} asks for {name!r}. A whole bot can ask for "
                    f"{', '.join([*offered, *Extras._fields])}."
                )
        bot = plugin(**given)
    return bot


def _has_own_default(parameter: Parameter) -> bool:
    """A parameter such as fit=0.5 is the bot's own setting, and no request for our `fit`."""
    return parameter.default is not None and parameter.default is not Parameter.empty


def load_whole_bot(name: str, rules: Rules, known: Iterable[str]) -> Any:
    """Load a plugin for a game without pictures, where only a whole bot can play."""
    if model_named(name):
        raise HalfsaidError(
            f"llm and vlm play the games with pictures. In {rules.kind.title}, --llm-url and "
            "--llm-model make a model the referee."
        )
    plugin = load_plugin(name, known)
    if not is_whole_bot(plugin):
        raise HalfsaidError(
            f"{name} is a clue strategy. {rules.kind.title} needs a whole bot: "
            "a class with act(view)."
        )
    return plugin
