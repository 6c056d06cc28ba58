"""Users' strategies and whole bots: FILE.py:NAME, module:NAME or an entry point."""

import hashlib
import importlib
import importlib.metadata
import inspect
import operator
import random
import sys
from collections.abc import Callable, Iterable
from inspect import Parameter
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from halfsaid.agent.llm.bot_names import model_named
from halfsaid.agent.plugin_files import gather
from halfsaid.engine import Bot, Rules
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError

_ENTRY_POINTS = "halfsaid.strategies"
_pinned: dict[str, Any] = {}
# Strategy files' folders, those that we put on the path, and the neighbours' module names.
_homes: set[Path] = set()
_folders: set[str] = set()
_neighbours: set[str] = set()


class Extras(NamedTuple):
    """What a kit adds for a whole bot. Each is made only if the bot asks for it."""

    built_in: Callable[[], Bot]
    deck: Callable[[], object] = lambda: None
    fit: Callable[[], object] = lambda: None


def load_plugin(name: str, known: Iterable[str]) -> Any:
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
    """`known` are the built-in names, for the message when this is no user's either."""
    if target := locate(name):
        return target
    raise HalfsaidError(
        f"There is no bot or strategy called {name!r}. Choose from {', '.join(known)}, or "
        "name your own as FILE.py:NAME or module:NAME."
    )


def locate(name: str, folder: Path | None = None) -> str | None:
    """A user's plugin as /FILE.py:NAME or module:NAME, without running it. None for other names."""
    if model_named(name):
        return None
    # From the right, since a Windows path has a colon of its own.
    source, _, attribute = name.rpartition(":")
    if source.endswith(".py"):
        return f"{((folder or Path()) / Path(source).expanduser()).absolute()}:{attribute}"
    if source:
        return name
    for point in importlib.metadata.entry_points(group=_ENTRY_POINTS, name=name):
        return f"{point.module}:{point.attr}"
    return None


def pin(name: str, target: str) -> None:
    """In this process, `name` now means `target` as it stands, whatever is edited later."""
    _pinned[name] = _load(target)


def source_files(target: str) -> dict[str, bytes]:
    """The code of a located plugin and of the neighbours that it imports, by relative path."""
    source = target.rpartition(":")[0]
    if source.endswith(".py"):
        return gather(Path(source).parent, Path(source))
    path = Path(_import(source).__file__ or "")
    if path.suffix != ".py" or source.partition(".")[0] == "halfsaid":
        return {}
    root = path.parents[source.count(".") + (path.name == "__init__.py")]
    # An installed package's neighbours are every other library.
    is_installed = root.name in ("site-packages", "dist-packages")
    return gather(root, path, package=source.partition(".")[0] if is_installed else None)


def _load(target: str) -> Any:
    source, _, attribute = target.rpartition(":")
    try:
        module = _from_file(Path(source)) if source.endswith(".py") else _import(source)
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


def _import(module: str) -> ModuleType:
    # As `python -m` would find it; but last, so that the user's files hide no library.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    return importlib.import_module(module)


def _from_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise HalfsaidError(f"There is no strategy file {path}.")
    files = gather(path.parent, path)
    # Not the file's own name, which might be `random` or `models`.
    name = f"_halfsaid_plugin_{hashlib.sha256(repr((path, files)).encode()).hexdigest()[:16]}"
    if name not in sys.modules:
        _make_way(path.parent, files)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        # Cached bytecode would hide an edit made within the same second.
        caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            exec(compile(files[path.name], path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        finally:
            sys.dont_write_bytecode = caching
    return sys.modules[name]


def _make_way(folder: Path, files: Iterable[str]) -> None:
    """Let a file import its own neighbours afresh, though another's had the same names."""
    names = {file.partition("/")[0].removesuffix(".py") for file in files}
    stale = {name for name in names & _neighbours if _is_neighbour(sys.modules.get(name))}
    for loaded in list(sys.modules):
        if loaded.partition(".")[0] in stale:
            del sys.modules[loaded]
    _neighbours.update(names - sys.modules.keys())
    _homes.add(folder)
    if str(folder) not in sys.path or str(folder) in _folders:
        # After the libraries, which it must not hide, and before other strategies' folders.
        others = [entry for entry in sys.path if entry in _folders and entry != str(folder)]
        _folders.add(str(folder))
        sys.path[:] = [*(e for e in sys.path if e not in _folders), str(folder), *others]
    importlib.invalidate_caches()


def _is_neighbour(module: ModuleType | None) -> bool:
    """And not a library that has a neighbour's name."""
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
    return any(Path(place).parent in _homes for place in places)


def is_whole_bot(plugin: object) -> bool:
    return callable(getattr(plugin, "act", None))


def takes(function: Any, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    return True


def declared_clues(plugin: object) -> tuple[str, ...] | None:
    """Those in its attribute `clues`, or None if it does not say what it may tell."""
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
    """A class is built anew for each game, with whichever of these it asks for."""
    bot: Bot = plugin
    if isinstance(plugin, type):
        wanted = inspect.signature(plugin).parameters
        offered = {"rules": rules, "seed": seed, "rng": random.Random(seed)}
        given = {name: value for name, value in offered.items() if name in wanted}
        for name, make in extras._asdict().items() if extras else ():
            # One with a default of its own, such as fit=0.5, means something else.
            if name in wanted and any(wanted[name].default is no for no in (None, Parameter.empty)):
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


def load_whole_bot(name: str, rules: Rules, known: Iterable[str]) -> Any:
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
