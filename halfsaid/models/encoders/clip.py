"""A CLIP model, run by open_clip, which turns pictures and clues into vectors to compare.

A model's *key* is a hash of its weights and settings, under which its vectors are cached. A *tower*
is the half of the model that reads text, or the half that reads pictures.
"""

import functools
import json
import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from halfsaid.cards.decks import Card
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders import siglip
from halfsaid.models.encoders.base import Batches, Encoder, check_tokenizer, quiet_transformers
from halfsaid.models.encoders.clip_files import (
    CONFIG,
    DEFAULT_CLIP,
    LARGE_CLIP,
    ClipFiles,
    find_clip,
)
from halfsaid.models.runtime import cache, hub
from halfsaid.models.runtime.pinned import PINS
from halfsaid.progress import SILENT, Progress

if TYPE_CHECKING:
    from PIL.Image import Image

_PICTURES_A_BATCH = 8
# A twelve-megapixel JPEG covers this when decoded at a quarter of its size.
_LONGEST_SIDE = 900
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
_TOWER_FILES = ("config.json",)
# These are the keys that `Clip` works out for the pinned models, known without their files.
_KEYS = {
    DEFAULT_CLIP: "e42f3f9a72e066055529275fe941ee16",
    LARGE_CLIP: "a125c2e9cc68bed1d2572df6270a5c0c",
}


class _Parts(NamedTuple):
    model: Any
    transform: Any
    # The tokenizer is made on first need, since looking at pictures needs none.
    tokenizer: Callable[[], Any]


class Clip(Encoder):
    def __init__(self, name: str, device: str | None = None, progress: Progress = SILENT) -> None:
        files = find_clip(name, progress)
        folders = files.folder, _tokenizer_folder(files, progress), _tower_folder(files, progress)
        settings = json.dumps(files.config, sort_keys=True)
        key = cache.key_of(
            "clip-1", *map(cache.file_digest, files.weights), settings, _LONGEST_SIDE
        )
        # A pinned model has a fixed revision. Any other's settings may change, so join the key.
        if name not in PINS:
            key = functools.reduce(hub.with_settings, dict.fromkeys(filter(None, folders)), key)
        own = hub.own_folder(name.removeprefix("local-dir:"))
        super().__init__(str(own or name), key, device)

    def look(self, cards: Sequence[Card], progress: Progress = SILENT) -> Floats:
        """One unit vector a card."""
        keys = [self.picture_key(card) for card in cards]
        return self._through_cache(
            keys,
            cards,
            self._encode_pictures,
            _PICTURES_A_BATCH,
            progress,
            Message("sight.looking"),
        )

    def picture_key(self, card: Card) -> str:
        return cache.key_of(self.key, "picture", card.digest)

    def _load(self, device: str) -> _Parts:
        logging.getLogger("open_clip").setLevel(logging.ERROR)
        files = find_clip(self.name)
        if files.in_transformers_layout:
            model, transform = siglip.load(files.weights, files.config, device)
        else:
            model, transform = _load_open_clip(files, device)
        return _Parts(model.eval(), transform, functools.cache(lambda: self._tokenizer(files)))

    def _tokenizer(self, files: ClipFiles) -> Any:
        import open_clip

        with hub.loading(self.name):
            if not (folder := _tokenizer_folder(files, SILENT)):
                return open_clip.get_tokenizer(_open_clip_name(files))
            quiet_transformers()
            text = _text_settings(files)
            tokenizer = open_clip.tokenizer.HFTokenizer(
                str(folder),
                context_length=text.get("context_length", 77),
                tokenizer_mode=text.get("tokenizer_mode"),
                **text.get("tokenizer_kwargs", {}) | {"trust_remote_code": False},
            )
            check_tokenizer(self.name, tokenizer.tokenizer)
            return tokenizer

    def _encode(self, texts: list[str]) -> Batches:
        from halfsaid.models.encoders.clip_text import encode_tokens

        model, _, tokenizer = self.load()
        yield from encode_tokens(model, tokenizer()(texts))

    def _encode_pictures(self, cards: list[Card]) -> Batches:
        from halfsaid.cards.reading.opening_ahead import open_ahead

        # They are decoded while the model loads, which keeps only one core busy.
        pictures = open_ahead([card.path for card in cards], _LONGEST_SIDE)
        return self._encode_opened(pictures, len(cards))

    def _encode_opened(self, pictures: Iterator["Image"], count: int) -> Batches:
        import torch

        model, transform, _ = self.load()
        device = next(model.parameters()).device
        for rows in batches(count, _PICTURES_A_BATCH):
            pixels = torch.stack(list(map(transform, islice(pictures, _PICTURES_A_BATCH))))
            yield range(count)[rows], model.encode_image(pixels.to(device)).float().cpu().numpy()

    def _is_too_long(self, text: str) -> bool:
        # If a further word changes no token, the text already fills the model's context.
        tokens, longer = self.load().tokenizer()([text, f"{text} more"])
        return bool((tokens == longer).all())


class ShippedClip(Clip):
    """A pinned model, fetched only once it is asked for a vector that is not shipped."""

    def __init__(self, name: str, device: str | None = None) -> None:
        Encoder.__init__(self, name, _KEYS[name], device)

    def _fetch(self, progress: Progress) -> None:
        find_clip(self.name, progress)


def _open_clip_name(files: ClipFiles) -> str:
    return files.architecture or f"local-dir:{files.folder}"


def _load_open_clip(files: ClipFiles, device: str) -> tuple[Any, Any]:
    import open_clip

    preprocess = files.config.get("preprocess_cfg", {})
    # The usual mode crops a third off a portrait card. Padding keeps it whole.
    whole = "squash" if preprocess.get("resize_mode") == "squash" else "longest"
    options: dict[str, Any] = {"device": device, "image_resize_mode": whole}
    if files.architecture:
        options |= {f"image_{part}": preprocess[part] for part in ("mean", "std")}
        options["image_interpolation"] = preprocess["interpolation"]
        options["pretrained"] = str(files.weights[0])
        options["force_quick_gelu"] = files.config["model_cfg"]["quick_gelu"]
    if tower := _tower_folder(files, SILENT):
        local = {"hf_model_name": str(tower), "hf_model_pretrained": False}
        options["text_cfg"] = _text_settings(files) | local
    # Unlike create_model_and_transforms, this never falls back to random weights.
    model, transform = open_clip.create_model_from_pretrained(_open_clip_name(files), **options)
    return model, transform


def _text_settings(files: ClipFiles) -> dict[str, Any]:
    model = files.config["model_cfg"]
    # In some models the decoder of captions is the text tower.
    settings = model.get("text_cfg", model.get("multimodal_cfg"))
    if not isinstance(settings, dict):
        raise HalfsaidError(Message("model_folder.no_text", folder=files.folder, file=CONFIG))
    return settings


def _tokenizer_folder(files: ClipFiles, progress: Progress) -> Path | None:
    """The folder of the model's tokenizer, or None for CLIP's own, which is in open_clip."""
    repo = _text_settings(files).get("hf_tokenizer_name")
    if not (repo or files.in_transformers_layout):
        return None
    if any((files.folder / name).is_file() for name in _TOKENIZER_FILES):
        return files.folder
    if not repo:
        raise HalfsaidError(
            Message("model_folder.no_file", folder=files.folder, file=_TOKENIZER_FILES[0])
        )
    return hub.folder_of(repo, _TOKENIZER_FILES, progress)


def _tower_folder(files: ClipFiles, progress: Progress) -> Path | None:
    """Where the settings of a text tower from transformers are, as multilingual models have."""
    if not (repo := _text_settings(files).get("hf_model_name")):
        return None
    if (files.folder / _TOWER_FILES[0]).is_file():
        return files.folder
    try:
        return hub.folder_of(repo, _TOWER_FILES, progress)
    except hub.ModelUnavailable as error:
        raise HalfsaidError(
            Message(
                "model_folder.no_tower",
                file=_TOWER_FILES[0],
                repo=repo,
                cause=error.cause,
                folder=files.folder,
            )
        ) from None
