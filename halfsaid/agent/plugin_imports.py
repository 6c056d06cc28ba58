"""Importing a user's code, so that it hides no library and no other user's code.

A file's neighbours are the modules in its own folder that it imports.
"""

import hashlib
import importlib
import importlib.util
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from halfsaid.agent.plugin_files import gather
from halfsaid.errors import HalfsaidError

# The folders, and the neighbours' names, of all the users' files that this process has imported.
_strategy_folders: set[Path] = set()
_neighbour_names: set[str] = set()
# The folders that this module has added to `sys.path`.
_added_to_path: set[str] = set()


def import_by_name(module: str) -> ModuleType:
    _search_working_folder()
    return importlib.import_module(module)


def folder_holding(top_level: str) -> Path:
    """Where a module or package would be imported from. For an unknown one, the working folder."""
    _search_working_folder()
    spec = importlib.util.find_spec(top_level) if top_level else None
    if not spec:
        return Path.cwd()
    return Path(next(iter(spec.submodule_search_locations or ()), spec.origin or "")).parent


def _search_working_folder() -> None:
    # The working folder is searched, as by `python -m`, but last, so that it hides no library.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)


def import_file(path: Path) -> ModuleType:
    """Import a user's file. It is run again only if it or a neighbour has been edited."""
    if not path.is_file():
        raise HalfsaidError(f"There is no strategy file {path}.")
    files = gather(path.parent, path)
    # The module is named by a hash, since the file's own name might be `random` or `models`.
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
    stale = {name for name in names & _neighbour_names if _is_neighbour(sys.modules.get(name))}
    for loaded in list(sys.modules):
        if loaded.partition(".")[0] in stale:
            del sys.modules[loaded]
    _neighbour_names.update(names - sys.modules.keys())
    _strategy_folders.add(folder)
    _put_on_path(str(folder))
    importlib.invalidate_caches()


def _put_on_path(folder: str) -> None:
    """Put a folder after the libraries, so as not to hide them, and before other plugins'."""
    if folder in sys.path and folder not in _added_to_path:
        return
    _added_to_path.add(folder)
    libraries = [entry for entry in sys.path if entry not in _added_to_path]
    others = [entry for entry in sys.path if entry in _added_to_path and entry != folder]
    sys.path[:] = [*libraries, folder, *others]


def _is_neighbour(module: ModuleType | None) -> bool:
    """Whether a module came from a user's folder, and is not a library of the same name."""
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
    return any(Path(place).parent in _strategy_folders for place in places)
