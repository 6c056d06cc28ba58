"""Users' strategies and whole bots: FILE.py:NAME, module:NAME or an entry point."""

import importlib
import importlib.metadata
import importlib.util
import inspect
import random
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

from halfsaid.engine import Bot, Rules
from halfsaid.errors import HalfsaidError

_ENTRY_POINTS = "halfsaid.strategies"


def load_plugin(name: str, known: Iterable[str]) -> Any:
    """`known` are the built-in names, for the message when this is neither."""
    # From the right, since a Windows path has a colon of its own.
    source, _, attribute = name.rpartition(":")
    try:
        if not source:
            for point in importlib.metadata.entry_points(group=_ENTRY_POINTS, name=name):
                return point.load()
            raise HalfsaidError(
                f"There is no bot or strategy called {name!r}. Choose from {', '.join(known)}, or "
                "name your own as FILE.py:NAME or module:NAME."
            )
        module = (
            _from_file(Path(source)) if source.endswith(".py") else importlib.import_module(source)
        )
    except HalfsaidError:
        raise
    except (Exception, SystemExit) as error:
        raise HalfsaidError(f"Cannot load {name}: {type(error).__name__}: {error}") from error
    plugin = getattr(module, attribute, None)
    if not (callable(plugin) or is_whole_bot(plugin)):
        raise HalfsaidError(f"{source} has no function or class called {attribute!r}.")
    return plugin


def _from_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise HalfsaidError(f"There is no strategy file {path}.")
    # Not the file's own name, which might be `random` or `models`.
    name = f"_halfsaid_plugin_{zlib.crc32(bytes(path.resolve()) + path.read_bytes())}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def is_whole_bot(plugin: object) -> bool:
    return callable(getattr(plugin, "act", None))


def seat(plugin: Any, rules: Rules, seed: int) -> Bot:
    """A class is built anew for each game, with whichever of rules, seed and rng it asks for."""
    bot: Bot = plugin
    if isinstance(plugin, type):
        offered = {"rules": rules, "seed": seed, "rng": random.Random(seed)}
        wanted = inspect.signature(plugin).parameters
        bot = plugin(**{name: value for name, value in offered.items() if name in wanted})
    return bot


def load_bot(name: str, rules: Rules, seed: int, *, known: Iterable[str]) -> Bot:
    plugin = load_plugin(name, known)
    if not is_whole_bot(plugin):
        raise HalfsaidError(
            f"{name} is a clue strategy. {rules.kind.title} needs a whole bot: a class with act(view)."
        )
    return seat(plugin, rules, seed)
