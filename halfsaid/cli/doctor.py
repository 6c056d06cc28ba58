"""halfsaid doctor"""

import os
import platform
import shutil
from importlib import metadata
from pathlib import Path

from halfsaid import __version__
from halfsaid.home import cache_dir, data_dir

_NEEDED = ("torch", "open_clip_torch", "transformers", "faiss-cpu", "numpy", "pillow")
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
    from halfsaid.models.runtime.device import has_bf16, pick_device

    try:
        device = pick_device(None)
    except (ImportError, OSError) as error:
        return f"torch does not load: {error}"
    return f"{device}, {'with' if has_bf16(device) else 'without'} bf16"


def doctor() -> None:
    """Show versions, the device, folders, and which models are at hand. Uses no network."""
    from halfsaid.models.inventory import USES
    from halfsaid.models.runtime import hub

    facts = {
        "halfsaid": __version__,
        "python": f"{platform.python_version()} on {platform.platform()}",
        **{package: _version(package) for package in (*_NEEDED, *_EXTRAS)},
        "device": _device(),
        "saves": _folder(data_dir()),
        "cache": _folder(cache_dir()),
        "models": _folder(hub.hub_cache()),
    }
    for name, fact in facts.items():
        print(f"{name:<16} {fact}")
    missing = [repo for repo in USES if not hub.at_hand(repo)]
    print()
    for repo, use in USES.items():
        print(f"{'not here' if repo in missing else 'at hand':<9}{repo}\n{'':<9}{use}")
    if missing:
        print(f"\nA model is downloaded when it is first needed. Or {hub.by_hand('NAME')}")
