import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

from halfsaid.cards.decks import load_deck
from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.clip import Clip, ShippedClip
from halfsaid.models.encoders.sentences import ENCODERS
from halfsaid.models.runtime import cache, hub, hub_cache, precomputed

pytestmark = pytest.mark.model

CLUES = ["A snowman on the beach", "winter"]


def theirs(folder, cards, tokenizer):
    model = transformers.SiglipModel.from_pretrained(folder)
    pixels = transformers.AutoImageProcessor.from_pretrained(folder)(
        [Image.open(card.path) for card in cards], return_tensors="pt"
    )
    length = model.config.text_config.max_position_embeddings
    ids = tokenizer([clue.lower() for clue in CLUES], padding="max_length", max_length=length)
    with torch.no_grad():
        out = model(torch.tensor(ids["input_ids"]), pixels["pixel_values"])
    return np.vstack([out.text_embeds, out.image_embeds])


def ours(clip, cards):
    return np.vstack([clip.embed(CLUES), clip.look(cards)])


def test_the_default_model_gives_transformers_own_vectors(default_clip, monkeypatch):
    cards = [load_deck()[card] for card in ("snowman-holiday", "whale-library")]
    clip, folder = Clip(default_clip), hub.at_hand(default_clip).parent
    before, shipped = sorted(hub_cache.root().glob("*siglip*/**/*")), ours(clip, cards)
    monkeypatch.setattr(precomputed, "vectors", lambda *_: {})
    monkeypatch.setattr(cache, "recall", lambda _: {})
    fresh = ours(clip, cards)
    assert sorted(hub_cache.root().glob("*siglip*/**/*")) == before
    stock = theirs(folder, cards, clip.load().tokenizer().tokenizer)
    assert (fresh * stock).sum(axis=1).min() > 0.999
    assert (shipped * stock).sum(axis=1).min() > 0.998
    assert fresh[0] @ fresh[2] > fresh[0] @ fresh[3] + 0.05


def test_the_default_model_has_one_key_with_its_files_or_without(default_clip):
    assert ShippedClip(default_clip).key == Clip(default_clip).key


@pytest.fixture
def checkpoint(tmp_path):
    """Of a shape that open_clip does not list, and in shards."""
    torch.manual_seed(0)
    shape = {"hidden_size": 48, "intermediate_size": 179, "num_attention_heads": 3}
    config = transformers.SiglipConfig(
        text_config=shape | {"num_hidden_layers": 2, "max_position_embeddings": 16},
        vision_config=shape | {"num_hidden_layers": 3, "image_size": 44, "patch_size": 14},
    )
    transformers.SiglipModel(config).save_pretrained(tmp_path, max_shard_size="1MB")
    transformers.SiglipImageProcessor(size={"height": 44, "width": 44}).save_pretrained(tmp_path)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(hub.fetch(ENCODERS["small"]).parent / name, tmp_path)
    return tmp_path


def test_another_checkpoint_loads_the_same_way(checkpoint, bare_deck):
    assert len(list(checkpoint.glob("*.safetensors"))) > 1
    cards = load_deck(bare_deck).cards[:2]
    stock = theirs(checkpoint, cards, transformers.AutoTokenizer.from_pretrained(checkpoint))
    assert (ours(Clip(str(checkpoint)), cards) * stock).sum(axis=1).min() > 0.9995


@pytest.mark.parametrize(("kind", "said"), [("siglip2", "NaFlex"), ("clip", "not a SigLIP")])
def test_other_kinds_of_checkpoint_are_named(tmp_path, kind, said):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": kind}), "utf-8")
    with pytest.raises(HalfsaidError, match=said):
        Clip(str(tmp_path))


@pytest.mark.parametrize(("gone", "said"), [("tokenizer*", "tokenizer"), ("*-00001-*", "missing")])
def test_a_missing_file_is_named(checkpoint, gone, said):
    for file in checkpoint.glob(gone):
        file.unlink()
    with pytest.raises(HalfsaidError, match=said):
        Clip(str(checkpoint))
