"""`halfsaid doctor`: reports on the installation, for someone whose game does not work.

It shows the libraries' versions, torch's device, the folders in use, and which models have been
downloaded from the Hugging Face hub.
"""

import os
import platform
import shlex
import shutil
import sysconfig
from importlib import metadata
from pathlib import Path

from halfsaid import __version__
from halfsaid.home import cache_dir, data_dir

_NEEDED = ("torch", "open_clip_torch", "transformers", "faiss-cpu", "numpy", "pillow")
# Each optional package, with the name of the pip extra that installs it.
_EXTRAS = {"distributed": "cluster", "pillow-heif": "heic"}


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        extra = _EXTRAS.get(package)
        return f"not installed (it is in the extra `{extra}`)" if extra else "MISSING: reinstall"


def _folder(path: Path) -> str:
    nearest = next(parent for parent in (path, *path.parents) if parent.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        return f"{path} (NOT WRITABLE: set HALFSAID_HOME, or HF_HOME for models)"
    return f"{path} ({shutil.disk_usage(nearest).free / 1e9:.1f} GB free)"


def _device() -> str:
    from halfsaid.models.runtime import libraries
    from halfsaid.models.runtime.device import has_bf16, pick_device

    if not libraries.are_whole():
        return libraries.failure() or "torch is still being installed"
    try:
        device = pick_device(None)
    except (ImportError, OSError) as error:
        return f"torch does not load: {error}"
    return f"{device}, {'with' if has_bf16(device) else 'without'} bf16"


def _show_models() -> None:
    from halfsaid.models.inventory import USES
    from halfsaid.models.runtime import hub
    from halfsaid.models.runtime.downloads import size_in_words
    from halfsaid.models.runtime.hub_cache import ModelFolder, size_of
    from halfsaid.models.runtime.pinned import PINS

    print()
    for repo, use in USES.items():
        fetched, size = hub.bytes_fetched(repo), PINS[repo].size
        state = f"{100 * fetched // size}% here" if fetched else "not here"
        state = "at hand" if hub.at_hand(repo) else state
        print(f"{state:<9}{repo} ({size_in_words(size)})\n{'':<9}{use}")
    if missing := next((repo for repo in USES if not hub.at_hand(repo)), None):
        print(f"\nA model is downloaded when first needed. Or, for example, {hub.by_hand(missing)}")
    taken = {repo: size for repo in USES if (size := ModelFolder(repo).size())}
    if taken:
        print(f"\nThese models take {size_in_words(sum(taken.values()))}. To free it, run:")
        print(" ", _hf(), "cache rm", *(f"model/{repo}" for repo in taken))
        print("Other programs may use them too. `hf cache ls` also lists any that you have named.")
    if cached := sum(map(size_of, cache_dir().rglob("*"))):
        print(f"\nThe cache takes {size_in_words(cached)}, and its folder is safe to delete.")


def _hf() -> str:
    """Return how to type Hugging Face's `hf`, which is off the PATH if scripts/run installed it."""
    beside_us = shutil.which("hf", path=sysconfig.get_path("scripts"))
    return "hf" if shutil.which("hf") or not beside_us else shlex.quote(beside_us)


def doctor() -> None:
    """Show versions, the device, folders, and the models and their size. Uses no network."""
    from halfsaid.models.runtime import downloads, hub_cache

    facts = {
        "halfsaid": __version__,
        "python": f"{platform.python_version()} on {platform.platform()}",
        **{package: _version(package) for package in (*_NEEDED, *_EXTRAS)},
        "device": _device(),
        "saves": _folder(data_dir()),
        "cache": _folder(cache_dir()),
        "models": _folder(hub_cache.root()),
        "downloads": "off, until `halfsaid play --downloads`" if downloads.are_off() else "on",
    }
    for name, fact in facts.items():
        print(f"{name:<16} {fact}")
    _show_models()
