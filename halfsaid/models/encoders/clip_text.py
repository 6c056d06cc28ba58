"""CLIP's text tower, run on a clue's own length instead of on 77 padded tokens.

Under a causal mask, the token that is pooled never sees the padding after it.
"""

from typing import Any

import torch

from halfsaid.models.encoders.base import Batches, batches_by_length

_STOCK_BATCH = 16


def _tower(model: Any) -> Any | None:
    """The module that holds the text layers, if they can be trimmed."""
    import open_clip

    if type(model) is open_clip.CLIP:
        tower, pooling = model, model.text_pool_type
    elif type(getattr(model, "text", None)) is open_clip.transformer.TextTransformer:
        tower, pooling = model.text, model.text.pool_type
        if tower.cls_emb is not None or tower.use_pad_mask:
            return None
    else:
        return None
    return tower if pooling == "argmax" and tower.attn_mask is not None else None


def encode_tokens(model: Any, tokens: torch.Tensor) -> Batches:
    """Embeddings, batch by batch, with the rows of `tokens` that they belong to."""
    device, tower = next(model.parameters()).device, _tower(model)
    if tower is None:
        for start in range(0, len(tokens), _STOCK_BATCH):
            some = tokens[start : start + _STOCK_BATCH].to(device)
            yield range(start, start + len(some)), model.encode_text(some).float().cpu().numpy()
        return
    # The token that ends a text has the highest id, so argmax finds it.
    lengths = (tokens.argmax(-1) + 1).tolist()
    for batch in batches_by_length(lengths):
        some = tokens[batch, : lengths[batch[0]]].to(device)
        yield batch, _last_token(tower, some).float().cpu().numpy()


def _last_token(tower: Any, tokens: torch.Tensor) -> torch.Tensor:
    """Run the text layers as open_clip does, and give the embedding of each text's last token."""
    length = tokens.shape[1]
    states = tower.token_embedding(tokens) + tower.positional_embedding[:length]
    states = tower.transformer(states, attn_mask=tower.attn_mask[:length, :length])
    pooled = tower.ln_final(states[:, -1])
    projection = tower.text_projection
    if isinstance(projection, torch.nn.Linear):
        pooled = projection(pooled)
    elif projection is not None:
        pooled = pooled @ projection
    return torch.as_tensor(pooled)
