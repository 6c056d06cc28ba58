"""Finds, and if need be downloads, the files of the picture model that --model names.

The name is a folder, a repository on the Hugging Face hub, or an open_clip architecture and tag.
What open_clip says of a name is cached, so that torch need not be imported the next time.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, cast

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.encoders import siglip
from halfsaid.models.runtime import cache, hub, libraries
from halfsaid.models.runtime.pinned import PINS
from halfsaid.progress import SILENT, Progress

DEFAULT_CLIP = "google/siglip2-base-patch16-224"
LARGE_CLIP = "google/siglip2-large-patch16-256"
# --model takes this for it.
LARGE = "large"
WEIGHTS = ("open_clip_model.safetensors", "open_clip_pytorch_model.bin")
CONFIG = "open_clip_config.json"

# The order in which open_clip chooses a folder's weights. The cache must be keyed by the same file.
_PREFERRED = (
    WEIGHTS[0],
    "open_clip_pytorch_model.safetensors",
    WEIGHTS[1],
    "open_clip_pytorch_model.pth",
    "model.safetensors",
    "pytorch_model.bin",
    "pytorch_model.pth",
    "model.pth",
)


class ClipFiles(NamedTuple):
    # One file, unless the checkpoint is in shards.
    weights: tuple[Path, ...]
    # As in open_clip_config.json: model_cfg and preprocess_cfg.
    config: dict[str, Any]
    # An architecture that open_clip knows, or None when the weights' folder describes it.
    architecture: str | None = None
    in_transformers_layout: bool = False

    @property
    def folder(self) -> Path:
        return self.weights[0].parent


class _Listing(TypedDict, total=False):
    hf_hub: str
    config: dict[str, Any]


def find_clip(name: str, progress: Progress = SILENT) -> ClipFiles:
    if name.startswith("hf-hub:"):
        return _in_folder(hub.fetch(name.removeprefix("hf-hub:"), WEIGHTS, progress).parent)
    if folder := hub.own_folder(name.removeprefix("local-dir:")):
        return _in_folder(folder)
    if name in PINS or not (listed := _listing(name)):
        return _siglip_on_hub(name, progress)
    repo, _, file = listed["hf_hub"].rpartition("/")
    weights = hub.fetch(repo, (file,) if file else WEIGHTS, progress)
    return ClipFiles((weights,), listed["config"], name.partition("/")[0])


def _siglip_on_hub(repo: str, progress: Progress) -> ClipFiles:
    # An unknown model's settings come first, so that another kind is refused before its download.
    first = hub.WEIGHTS if repo in PINS else (siglip.CONFIG,)
    folder = hub.fetch(repo, first, progress).parent
    config = siglip.settings_in(folder, repo)
    weights = tuple(hub.fetch(repo, (file,), progress) for file in siglip.weight_files(folder))
    return ClipFiles(weights, config, in_transformers_layout=True)


def _in_folder(folder: Path) -> ClipFiles:
    if (folder / siglip.CONFIG).is_file() and not (folder / CONFIG).exists():
        config = siglip.settings_in(folder, str(folder))
        weights = tuple(folder / file for file in siglip.weight_files(folder))
        if gone := [file.name for file in weights if not file.is_file()]:
            raise HalfsaidError(Message("model_folder.weights_gone", folder=folder, file=gone[0]))
        return ClipFiles(weights, config, in_transformers_layout=True)
    found = (
        [folder / name for name in _PREFERRED if (folder / name).is_file()]
        or sorted(folder.glob("*.safetensors"))
        or sorted([*folder.glob("*.bin"), *folder.glob("*.pth")])
    )
    if not found:
        raise HalfsaidError(Message("model_folder.no_weights", folder=folder, file=WEIGHTS[0]))
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        # This raises if the model's settings are missing or malformed.
        dict(config["model_cfg"])
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        raise HalfsaidError(
            Message("model_folder.no_settings", folder=folder, file=CONFIG)
        ) from None
    return ClipFiles((found[0],), config)


def _listing(name: str) -> _Listing:
    """What open_clip knows of ARCH/TAG. Empty for what can only be an ORG/NAME."""
    key = cache.key_of("listing-1", name)
    content = cache.remembered(key, lambda: json.dumps(_look_up(name)).encode())
    return cast(_Listing, json.loads(content))


def _look_up(name: str) -> _Listing:
    architecture, _, tag = name.partition("/")
    if not architecture or architecture.startswith((".", "~")) or "/" in tag or "\\" in name:
        raise HalfsaidError(Message("model_folder.missing", name=repr(name)))
    libraries.wait()
    import open_clip

    if architecture not in open_clip.list_models():
        if not tag:
            raise HalfsaidError(Message("model.unknown", name=repr(name)))
        return {}
    trained = open_clip.get_pretrained_cfg(architecture, tag)
    if not trained.get("hf_hub"):
        tags = ", ".join(open_clip.list_pretrained_tags_by_model(architecture)) or "none"
        raise HalfsaidError(
            Message("model.unknown_tag", name=repr(name), architecture=architecture, tags=tags)
        )
    model = open_clip.get_model_config(architecture)
    # OpenAI's weights load into a plain architecture without complaint, and are then wrong.
    model["quick_gelu"] = trained.get("quick_gelu", model.get("quick_gelu", False))
    preprocess = {part: trained[part] for part in ("mean", "std", "interpolation", "resize_mode")}
    config = {"model_cfg": model, "preprocess_cfg": preprocess}
    return {"hf_hub": trained["hf_hub"], "config": config}
