"""Embedding the clue bank with ViT-B-32, against stock `encode_text`.

The weights are random, since speed does not depend on them.
"""

import random
import time

import numpy as np
import open_clip
import torch
from figures import show

from halfsaid.cards.bank import load_bank
from halfsaid.models.arrays import unit
from halfsaid.models.encoders.clip_text import encode_tokens
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.runtime.device import has_bf16, inference

# Stock time is the same for every clue, so a sample stands for the bank.
_SAMPLE = 512


def main() -> None:
    torch.manual_seed(0)
    model = open_clip.create_model("ViT-B-32").eval()
    tokens = open_clip.tokenize([in_words(clue.meaning) for clue in load_bank()])
    sample = random.Random(0).sample(range(len(tokens)), _SAMPLE)
    with torch.no_grad():
        model.encode_text(tokens[:8])
        start = time.perf_counter()
        stock = torch.cat([model.encode_text(some) for some in tokens[sample].split(64)]).numpy()
        stock_seconds = (time.perf_counter() - start) / _SAMPLE * len(tokens)
    for name, target in (("fp32", 12), ("bf16", 25)):
        if name == "bf16" and not has_bf16("cpu"):
            print("This CPU has no bf16.")
            continue
        ours = np.zeros((len(tokens), stock.shape[1]), np.float32)
        start = time.perf_counter()
        with inference("cpu", bulk=name == "bf16"):
            for rows, vectors in encode_tokens(model, tokens):
                ours[list(rows)] = vectors
        ratio = stock_seconds / (time.perf_counter() - start)
        cosine = (unit(ours[sample]) * unit(stock)).sum(axis=1).min()
        show(f"{len(tokens):,} clues in {name}, against stock fp32", f"{ratio:.1f}x", f"{target}x")
        show("  least cosine with stock", f"{cosine:.5f}", "0.999")


if __name__ == "__main__":
    main()
