"""Runs a SigLIP picture model with open_clip, straight from files saved by transformers.

The two libraries name settings and tensors differently, so most of this file translates them.
"""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.models.runtime import hub

if TYPE_CHECKING:
    import torch

CONFIG = "config.json"
_WEIGHTS = "model.safetensors"
# transformers leaves out of a config whatever is as in the base model.
_BASE = {
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "layer_norm_eps": 1e-6,
    "hidden_act": "gelu_pytorch_tanh",
    "image_size": 224,
    "patch_size": 16,
    "vocab_size": 32000,
    "max_position_embeddings": 64,
}
_ACTIVATIONS = {"gelu_pytorch_tanh": ("gelu_tanh", "tanh"), "gelu": ("gelu", "none")}
# This is Pillow's number for bicubic resampling.
_BICUBIC = 3

# These substitutions are applied in turn to the name of each tensor.
_RENAMED = (
    (r"^vision_model\.embeddings\.patch_embedding", "visual.trunk.patch_embed.proj"),
    (r"^vision_model\.embeddings\.position_embedding\.weight", "visual.trunk.pos_embed"),
    (r"^vision_model\.encoder\.layers", "visual.trunk.blocks"),
    (r"^vision_model\.post_layernorm", "visual.trunk.norm"),
    (r"^vision_model\.head", "visual.trunk.attn_pool"),
    (r"attn_pool\.probe", "attn_pool.latent"),
    (r"attn_pool\.layernorm", "attn_pool.norm"),
    (r"attn_pool\.attention\.out_proj", "attn_pool.proj"),
    (r"^(visual.*)layer_norm", r"\1norm"),
    (r"^(visual.*)self_attn\.out_proj", r"\1attn.proj"),
    (r"^(visual.*)self_attn\.q_proj", r"\1attn.qkv"),
    (r"^text_model\.embeddings\.token_embedding", "text.token_embedding"),
    (r"^text_model\.embeddings\.position_embedding\.weight", "text.positional_embedding"),
    (r"^text_model\.encoder\.layers", "text.transformer.resblocks"),
    (r"^text_model\.final_layer_norm", "text.ln_final"),
    (r"^text_model\.head", "text.text_projection"),
    (r"^(text.*)layer_norm", r"\1ln_"),
    (r"^(text.*)self_attn\.q_proj\.", r"\1attn.in_proj_"),
    (r"^(text.*)self_attn", r"\1attn"),
    (r"^(text.*)fc1", r"\1c_fc"),
    (r"^(text.*)fc2", r"\1c_proj"),
)


def _check_kind(name: str, config: object) -> None:
    kind = config.get("model_type") if isinstance(config, dict) else None
    if kind == "siglip2":
        raise HalfsaidError(Message("model.naflex", name=name))
    if kind != "siglip":
        raise HalfsaidError(Message("model.not_siglip", name=name, kind=repr(kind)[:60]))


def settings_in(folder: Path, name: str) -> dict[str, Any]:
    """The checkpoint as open_clip describes a model: `model_cfg` and `preprocess_cfg`."""
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        _check_kind(name, config)
        vision, text = (_BASE | config.get(f"{part}_config", {}) for part in ("vision", "text"))
        return {
            "model_cfg": {
                "embed_dim": vision["hidden_size"],
                "init_logit_bias": -10,
                "vision_cfg": _vision_tower(vision),
                "text_cfg": _text_tower(text),
            },
            "preprocess_cfg": _preprocessing(folder),
        }
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise HalfsaidError(Message("model.bad_settings", name=name, error=repr(error))) from None


def weight_files(folder: Path) -> list[str]:
    index = folder / f"{_WEIGHTS}.index.json"
    if not index.is_file():
        return [_WEIGHTS]
    with hub.loading(str(folder)):
        return sorted(set(json.loads(index.read_bytes())["weight_map"].values()))


def _vision_tower(config: dict[str, Any]) -> dict[str, Any]:
    return {
        "image_size": config["image_size"],
        "timm_model_name": "vit_base_patch16_siglip_224",
        "timm_pool": "map",
        "timm_proj": "none",
        "timm_model_kwargs": {
            "img_size": config["image_size"],
            "patch_size": config["patch_size"],
            "embed_dim": config["hidden_size"],
            "depth": config["num_hidden_layers"],
            "num_heads": config["num_attention_heads"],
            "mlp_ratio": _mlp_ratio(config),
            "act_layer": _ACTIVATIONS[config["hidden_act"]][0],
            "weight_init": "skip",
        },
    }


def _text_tower(config: dict[str, Any]) -> dict[str, Any]:
    return {
        "context_length": config["max_position_embeddings"],
        "vocab_size": config["vocab_size"],
        "width": config["hidden_size"],
        "heads": config["num_attention_heads"],
        "layers": config["num_hidden_layers"],
        "mlp_ratio": _mlp_ratio(config),
        "no_causal_mask": True,
        "proj_bias": True,
        "pool_type": "last",
        "norm_kwargs": {"eps": config["layer_norm_eps"]},
        "act_kwargs": {"approximate": _ACTIVATIONS[config["hidden_act"]][1]},
        # Lower case and no punctuation, which reads people's clues better.
        "tokenizer_kwargs": {"clean": "canonicalize"},
    }


def _mlp_ratio(config: dict[str, Any]) -> float:
    # The libraries multiply the width by this and round down, so a half is added for safety.
    return float((config["intermediate_size"] + 0.5) / config["hidden_size"])


def _preprocessing(folder: Path) -> dict[str, Any]:
    stated: dict[str, Any] = {}
    if (path := folder / "preprocessor_config.json").is_file():
        stated = json.loads(path.read_bytes())
    elif (path := folder / "processor_config.json").is_file():
        stated = json.loads(path.read_bytes()).get("image_processor", {})
    return {
        "mean": stated.get("image_mean", [0.5] * 3),
        "std": stated.get("image_std", [0.5] * 3),
        "interpolation": "bicubic" if stated.get("resample", _BICUBIC) == _BICUBIC else "bilinear",
        "resize_mode": "squash",
    }


def load(weights: tuple[Path, ...], settings: dict[str, Any], device: str) -> tuple[Any, Any]:
    """The model and its picture transform. The weights stay mapped from their files."""
    import open_clip
    import torch
    from safetensors.torch import load_file

    # On the meta device no weights are allocated. The files' tensors are then put in their place.
    with torch.device("meta"):
        model = open_clip.CustomTextCLIP(**settings["model_cfg"])
    tensors = {name: tensor for file in weights for name, tensor in load_file(file).items()}
    model.load_state_dict(_renamed(tensors), assign=True)
    size = settings["model_cfg"]["vision_cfg"]["image_size"]
    transform = open_clip.image_transform(size, is_train=False, **settings["preprocess_cfg"])
    return model.to(device, torch.float32), transform


def _renamed(tensors: dict[str, "torch.Tensor"]) -> dict[str, "torch.Tensor"]:
    """The tensors as open_clip names and shapes them.

    It joins each layer's query, key and value, but splits the query off in the pooling layer.
    """
    import torch

    renamed: dict[str, torch.Tensor] = {}
    for name, tensor in tensors.items():
        if ".q_proj." in name:
            tensor = torch.cat([tensors[name.replace("q_proj", f"{part}_proj")] for part in "qkv"])
        elif re.search(r"\.[kv]_proj\.|position_ids", name):
            continue
        for pattern, replacement in _RENAMED:
            name = re.sub(pattern, replacement, name)
        pool, joined, part = name.partition("attention.in_proj_")
        if joined:
            third = len(tensor) // 3
            renamed |= {f"{pool}q.{part}": tensor[:third], f"{pool}kv.{part}": tensor[third:]}
        elif name.endswith("pos_embed"):
            renamed[name] = tensor[None]
        else:
            renamed[name] = tensor.reshape(()) if name.startswith("logit_") else tensor
    return renamed
