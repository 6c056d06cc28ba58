"""From a --model name to an open_clip model's files, without importing torch once it is known."""

import json
import os
import time
from pathlib import Path
from typing import Any, NamedTuple

from halfsaid.errors import HalfsaidError
from halfsaid.models import cache, hub
from halfsaid.progress import SILENT, Progress

DEFAULT_CLIP = "ViT-B-32/laion2b_s34b_b79k"
# Known here so that learning of a refusal does not cost an import of torch.
DEFAULT_REPO = "laion/CLIP-ViT-B-32-laion2B-s34B-b79K"
WEIGHTS = ("open_clip_model.safetensors", "open_clip_pytorch_model.bin")
CONFIG = "open_clip_config.json"

# The order in which open_clip chooses a folder's weights. The cache must be keyed by the same file.
_PREFERRED = (
    WEIGHTS[0], "open_clip_pytorch_model.safetensors", WEIGHTS[1], "open_clip_pytorch_model.pth",
    "model.safetensors", "pytorch_model.bin", "pytorch_model.pth", "model.pth",
)  # fmt: skip
_REFUSAL_SECONDS = 24 * 3600


class ClipFiles(NamedTuple):
    weights: Path
    # An architecture that open_clip knows, or None when the weights' folder describes it.
    architecture: str | None
    # As in open_clip_config.json: model_cfg and preprocess_cfg.
    config: dict[str, Any]


def find_clip(name: str, progress: Progress = SILENT) -> ClipFiles:
    if name.startswith("hf-hub:"):
        return _in_folder(hub.fetch(name.removeprefix("hf-hub:"), WEIGHTS, progress).parent)
    if folder := hub.own_folder(name.removeprefix("local-dir:")):
        return _in_folder(folder)
    if name == DEFAULT_CLIP:
        hub.fetch(DEFAULT_REPO, WEIGHTS, progress)
    listed = _listing(name)
    repo, _, file = listed["hf_hub"].rpartition("/")
    weights = hub.fetch(repo, (file,) if file else WEIGHTS, progress)
    return ClipFiles(weights, name.partition("/")[0], listed["config"])


def fetch_default(progress: Progress) -> None:
    """A failure is remembered for a day, so that play offline never waits on the network."""
    if hub.at_hand(DEFAULT_REPO, WEIGHTS):
        return
    key = cache.key_of("refusal", os.environ.get("HF_ENDPOINT"), os.environ.get("HF_HUB_OFFLINE"))
    when, cause = json.loads(cache.recall([key]).get(key, b'[0, ""]'))
    if 0 <= time.time() - when < _REFUSAL_SECONDS:
        raise hub.ModelUnavailable(DEFAULT_REPO, cause)
    try:
        hub.fetch(DEFAULT_REPO, WEIGHTS, progress)
    except hub.ModelUnavailable as error:
        cache.keep({key: json.dumps([time.time(), error.cause]).encode()})
        raise


def _in_folder(folder: Path) -> ClipFiles:
    found = (
        [folder / name for name in _PREFERRED if (folder / name).is_file()]
        or sorted(folder.glob("*.safetensors"))
        or sorted([*folder.glob("*.bin"), *folder.glob("*.pth")])
    )
    if not found:
        raise HalfsaidError(f"The model folder {folder} has no weights, such as {WEIGHTS[0]}.")
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        config["model_cfg"]["text_cfg"]
    except (OSError, ValueError, KeyError, TypeError):
        raise HalfsaidError(f"The model folder {folder} needs a whole {CONFIG}.") from None
    return ClipFiles(found[0], None, config)


def _listing(name: str) -> dict[str, Any]:
    """What open_clip knows of ARCH/TAG."""
    key = cache.key_of("listing-1", name)
    if known := cache.recall([key]):
        return dict(json.loads(known[key]))
    architecture, _, tag = name.partition("/")
    forms = "--model takes ARCH/TAG, hf-hub:ORG/NAME, a folder, or notes"
    if not architecture or architecture.startswith((".", "~")) or "/" in tag or "\\" in name:
        raise HalfsaidError(f"There is no model folder {name!r}: {forms}.")
    import open_clip

    if architecture not in open_clip.list_models():
        raise HalfsaidError(f"There is no model or folder called {name!r}: {forms}.")
    trained = open_clip.get_pretrained_cfg(architecture, tag)
    if not trained.get("hf_hub"):
        tags = ", ".join(open_clip.list_pretrained_tags_by_model(architecture)) or "none"
        raise HalfsaidError(f"The hub has no {name!r}. The tags of {architecture} are: {tags}.")
    model = open_clip.get_model_config(architecture)
    # OpenAI's weights load into a plain architecture without complaint, and are then wrong.
    model["quick_gelu"] = trained.get("quick_gelu", model.get("quick_gelu", False))
    preprocess = {part: trained[part] for part in ("mean", "std", "interpolation", "resize_mode")}
    config = {"model_cfg": model, "preprocess_cfg": preprocess}
    content = json.dumps({"hf_hub": trained["hf_hub"], "config": config})
    cache.keep({key: content.encode()})
    return dict(json.loads(content))
