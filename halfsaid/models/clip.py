"""An open_clip model, which embeds whole cards and clues."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from halfsaid.cards.decks import Card
from halfsaid.models import cache, hub
from halfsaid.models.arrays import Floats
from halfsaid.models.clip_files import ClipFiles, find_clip
from halfsaid.models.encoder import Batches, Encoder
from halfsaid.progress import SILENT, Progress

_PICTURES_A_BATCH = 16
_LONGEST_SIDE = 1024
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")


class _Parts(NamedTuple):
    model: Any
    transform: Any
    tokenizer: Any


class Clip(Encoder):
    def __init__(self, name: str, device: str | None = None, progress: Progress = SILENT) -> None:
        files = find_clip(name, progress)
        _tokenizer_folder(files, progress)
        settings = json.dumps(files.config, sort_keys=True)
        key = cache.key_of("clip-1", cache.file_digest(files.weights), settings, _LONGEST_SIDE)
        folder = hub.own_folder(name.removeprefix("local-dir:"))
        super().__init__(str(folder or name), hub.key_in(folder, key), device)

    def look(self, cards: Sequence[Card], progress: Progress = SILENT) -> Floats:
        """One unit vector a card."""
        keys = [cache.key_of(self.key, "picture", card.digest) for card in cards]
        return self._through_cache(
            keys, cards, self._encode_pictures, _PICTURES_A_BATCH, progress, "Looking at the cards"
        )

    def _load(self, device: str) -> _Parts:
        import open_clip

        logging.getLogger("open_clip").setLevel(logging.ERROR)
        files = find_clip(self.name)
        preprocess = files.config.get("preprocess_cfg", {})
        # The usual mode crops a third off a portrait card. Padding keeps it whole.
        whole = "squash" if preprocess.get("resize_mode") == "squash" else "longest"
        options: dict[str, Any] = {"device": device, "image_resize_mode": whole}
        if files.architecture:
            options |= {f"image_{part}": preprocess[part] for part in ("mean", "std")}
            options["image_interpolation"] = preprocess["interpolation"]
            options["pretrained"] = str(files.weights)
            options["force_quick_gelu"] = files.config["model_cfg"]["quick_gelu"]
        name = files.architecture or f"local-dir:{files.weights.parent}"
        # Unlike create_model_and_transforms, this never falls back to random weights.
        model, transform = open_clip.create_model_from_pretrained(name, **options)
        if folder := _tokenizer_folder(files, SILENT):
            text = files.config["model_cfg"]["text_cfg"]
            tokenizer = open_clip.tokenizer.HFTokenizer(
                str(folder),
                context_length=text.get("context_length", 77),
                tokenizer_mode=text.get("tokenizer_mode"),
                **text.get("tokenizer_kwargs", {}) | {"trust_remote_code": False},
            )
        else:
            tokenizer = open_clip.get_tokenizer(name)
        return _Parts(model.eval(), transform, tokenizer)

    def _encode(self, texts: list[str]) -> Batches:
        from halfsaid.models.trim import encode_tokens

        model, _, tokenizer = self.load()
        return encode_tokens(model, tokenizer(texts))

    def _encode_pictures(self, cards: list[Card]) -> Batches:
        import torch

        from halfsaid.cards.pictures import open_picture

        model, transform, _ = self.load()
        device = next(model.parameters()).device
        for start in range(0, len(cards), _PICTURES_A_BATCH):
            some = cards[start : start + _PICTURES_A_BATCH]
            pixels = torch.stack([transform(open_picture(c.path, _LONGEST_SIDE)) for c in some])
            vectors = model.encode_image(pixels.to(device))
            yield range(start, start + len(some)), vectors.float().cpu().numpy()

    def _is_too_long(self, text: str) -> bool:
        tokens, longer = self.load().tokenizer([text, f"{text} more"])
        return bool((tokens == longer).all())


def _tokenizer_folder(files: ClipFiles, progress: Progress) -> Path | None:
    """SigLIP's tokenizer is a download of its own. None for CLIP's, which is in open_clip."""
    repo = files.config["model_cfg"]["text_cfg"].get("hf_tokenizer_name")
    if not repo:
        return None
    if any((files.weights.parent / name).is_file() for name in _TOKENIZER_FILES):
        return files.weights.parent
    return hub.fetch(repo, _TOKENIZER_FILES, progress).parent
