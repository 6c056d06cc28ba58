"""The default sentence encoder, run by torch straight from its files.

Importing sentence-transformers takes three times as long as importing torch, and a first clue
would wait for it. The constants are those of the pinned model.
"""

import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

_LAYERS = 12
_HEADS = 12
_NORM_EPSILON = 1e-5
# Positions are counted from after the padding token's number.
_FIRST_POSITION = 2
# Each head has a bias for a token's distance ahead, and as many for its distance behind.
_BUCKETS_EACH_WAY = 16
_EXACT_DISTANCES = 8
_FURTHEST = 128


class MPNet:
    def __init__(self, weights: Path, device: str, most_tokens: int) -> None:
        self.most_tokens, self._device = most_tokens, device
        # The weights are held as parameters, since autocast keeps its casts only of those.
        self._weights = {
            name: torch.nn.Parameter(tensor)
            for name, tensor in load_file(weights, device).items()
            if tensor.is_floating_point()
        }
        self._tokenizer = Tokenizer.from_file(str(weights.with_name("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def tokens(self, texts: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._tokenizer.encode_batch(texts)]

    def encode(self, texts: list[str]) -> torch.Tensor:
        """The mean of each text's token vectors. All the texts must have as many tokens."""
        # The closing token stays when a text is cut short.
        rows = [[*ids[:-1][: self.most_tokens - 1], ids[-1]] for ids in self.tokens(texts)]
        ids = torch.tensor(rows, device=self._device)
        positions = torch.arange(ids.shape[1], device=self._device)
        words = self._weights["embeddings.word_embeddings.weight"][ids]
        places = self._weights["embeddings.position_embeddings.weight"][_FIRST_POSITION + positions]
        states = self._normed("embeddings.LayerNorm", words + places)
        bias = self._weights["encoder.relative_attention_bias.weight"][_buckets(positions)]
        for layer in range(_LAYERS):
            states = self._layer(f"encoder.layer.{layer}", states, bias.permute(2, 0, 1))
        return states.mean(dim=1)

    def _layer(self, name: str, states: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        def by_head(part: str) -> torch.Tensor:
            projected = self._linear(f"{name}.attention.attn.{part}", states)
            return torch.unflatten(projected, -1, (_HEADS, -1)).transpose(1, 2)

        queries, keys, values = map(by_head, "qkv")
        attended = functional.scaled_dot_product_attention(queries, keys, values, bias)
        attended = self._linear(f"{name}.attention.attn.o", attended.transpose(1, 2).flatten(2))
        states = self._normed(f"{name}.attention.LayerNorm", states + attended)
        widened = functional.gelu(self._linear(f"{name}.intermediate.dense", states))
        narrowed = self._linear(f"{name}.output.dense", widened)
        return self._normed(f"{name}.output.LayerNorm", states + narrowed)

    def _linear(self, name: str, states: torch.Tensor) -> torch.Tensor:
        return functional.linear(states, *self._weight_and_bias(name))

    def _normed(self, name: str, states: torch.Tensor) -> torch.Tensor:
        weight, bias = self._weight_and_bias(name)
        return functional.layer_norm(states, weight.shape, weight, bias, _NORM_EPSILON)

    def _weight_and_bias(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _buckets(positions: torch.Tensor) -> torch.Tensor:
    """Which bias each pair of tokens gets: near distances have one each, and far ones share."""
    ahead = positions[None, :] - positions[:, None]
    distance = ahead.abs()
    how_far = torch.log(distance / _EXACT_DISTANCES) / math.log(_FURTHEST / _EXACT_DISTANCES)
    far = _EXACT_DISTANCES + (how_far * (_BUCKETS_EACH_WAY - _EXACT_DISTANCES)).long()
    bucket = torch.where(distance < _EXACT_DISTANCES, distance, far)
    return bucket.clamp(max=_BUCKETS_EACH_WAY - 1) + _BUCKETS_EACH_WAY * (ahead > 0)
