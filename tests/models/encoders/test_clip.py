import json
import shutil

import numpy as np
import open_clip
import pytest
import torch
import transformers

from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.cards.decks import load_deck
from halfsaid.engine import Give, Match, Rules, Tell
from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import unit
from halfsaid.models.encoders import clip_files
from halfsaid.models.encoders.clip import Clip
from halfsaid.models.encoders.clip_text import encode_tokens
from halfsaid.models.encoders.sentences import full_name
from halfsaid.models.runtime import hub
from halfsaid.models.sight.sight import Sight
from tests.tiny_clip import CARD_OF, CONFIG, NAMES, save

pytestmark = pytest.mark.model

CLUES = ["red", "a far longer clue than the first", "blue top", "word " * 100]


def test_cards_are_found_from_pixels_alone(tiny_clip, bare_deck):
    deck = load_deck(bare_deck)
    sight = Sight(deck, model=str(tiny_clip))
    # Cropping would leave the top and bottom cards of every colour blank.
    best = sight.see(NAMES).fit.argmax(axis=1)
    assert [deck.ids[at] for at in best] == [CARD_OF[name] for name in NAMES]
    assert sight.sources == (f"CLIP ({tiny_clip})", f"lexicon ({sight.encoder})")


def test_bots_vote_for_the_picture_that_a_clue_names(tiny_clip, bare_deck):
    kit = DixitKit(Setup(deck=bare_deck, model=str(tiny_clip)))
    rules, name_of = (
        Rules("dixit", 3, first=0, humans=(0,)),
        {card: name for name, card in CARD_OF.items()},
    )
    found = []
    for seed in range(30):
        match = Match(rules, kit.cards, seed)
        card = match.view(0).hand[0]
        match.apply(0, Tell(name_of[card], card))
        for seat in (1, 2):
            match.apply(seat, Give(match.view(seat).hand[:2]))
        for seat in (1, 2):
            match.step(seat, kit.bot("hard", rules, seed * 3 + seat))
        found += [votes == (card,) for votes in match.view(0).history[0].votes[1:]]
    assert np.mean(found) > 0.8


def test_notes_and_pictures_are_blended(tiny_clip, bare_deck, tmp_path):
    folder = shutil.copytree(bare_deck, tmp_path / "deck")
    cards = sorted(CARD_OF.values())
    rows = [f"{cards[0]},an elephant,trunk;tusks", *(f"{card},a stripe,flag" for card in cards[1:])]
    (folder / "cards.csv").write_text("card,description,themes\n" + "\n".join(rows), "utf-8")
    deck = load_deck(folder)
    sight = Sight(deck, model=str(tiny_clip), encoder="small")
    best = sight.see(["an elephant", "blue bottom"]).fit.argmax(axis=1)
    assert [deck.ids[at] for at in best] == [cards[0], CARD_OF["blue bottom"]]
    assert [source.split()[0] for source in sight.sources] == ["CLIP", "notes", "lexicon"]


@pytest.mark.parametrize(
    ("kind", "text", "trimmed"),
    [
        (open_clip.CLIP, {}, True),
        (open_clip.CustomTextCLIP, {}, True),
        (open_clip.CustomTextCLIP, {"no_causal_mask": True, "pool_type": "last"}, False),
    ],
)
def test_trimmed_text_equals_stock(kind, text, trimmed):
    torch.manual_seed(0)
    model = kind(**CONFIG | {"text_cfg": CONFIG["text_cfg"] | text}).eval()
    tokens = open_clip.tokenize(CLUES)
    with torch.no_grad():
        stock, batches = model.encode_text(tokens).numpy(), list(encode_tokens(model, tokens))
    assert (len(batches) > 1) == trimmed
    for rows, vectors in batches:
        assert np.allclose(unit(vectors), unit(stock[list(rows)]), atol=1e-5)


def test_a_siglip_folder_brings_its_own_tokenizer(bare_deck, tmp_path):
    text = {"context_length": 64, "hf_tokenizer_name": "nobody/nothing", "no_causal_mask": True}
    config = CONFIG | {"text_cfg": CONFIG["text_cfg"] | text | {"pool_type": "last"}}
    model = open_clip.CustomTextCLIP(**config, init_logit_bias=-10)
    folder = save(
        model, config | {"custom_text": True, "init_logit_bias": -10}, tmp_path / "siglip"
    )
    donor = hub.fetch("sentence-transformers/all-MiniLM-L6-v2").parent
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(donor / name, folder)
    clip = Clip(str(folder))
    assert (clip.embed(CLUES) @ clip.look(load_deck(bare_deck).cards).T).shape == (4, 24)
    assert clip.cuts_short("word " * 70)
    assert not clip.cuts_short("word " * 50)


def test_a_listed_architecture_gets_its_tags_settings(tmp_path, monkeypatch):
    listed = clip_files._listing("ViT-B-32/openai")
    assert listed["config"]["model_cfg"]["quick_gelu"] is True
    assert clip_files._listing("ViT-B-32/laion2b_s34b_b79k")["hf_hub"].startswith("laion/")
    assert clip_files._listing("google/siglip-base-patch16-224") == {}
    (tmp_path / "Tiny.json").write_text(json.dumps(CONFIG), "utf-8")
    open_clip.add_model_config(tmp_path / "Tiny.json")
    weights = save(open_clip.CLIP(**CONFIG), CONFIG, tmp_path) / clip_files.WEIGHTS[0]
    config = listed["config"] | {"model_cfg": CONFIG | {"quick_gelu": True}}
    monkeypatch.setattr(clip_files, "_listing", lambda _: listed | {"config": config})
    monkeypatch.setattr(hub, "fetch", lambda *_: weights)
    model = Clip("Tiny/openai").load().model
    assert any(type(layer).__name__ == "QuickGELU" for layer in model.modules())
    assert not model.training


@pytest.mark.parametrize(
    "names",
    [
        ("ema.safetensors", "model.safetensors"),
        ("ema.safetensors", "pytorch_model.bin"),
        ("b.bin", "a.pth"),
        ("open_clip_pytorch_model.bin", "open_clip_pytorch_model.safetensors"),
    ],
)
def test_the_cache_is_keyed_by_the_weights_that_are_loaded(tiny_clip, tmp_path, names):
    shutil.copy(tiny_clip / clip_files.CONFIG, tmp_path)
    for name in names:
        (tmp_path / name).touch()
    loaded = open_clip.factory._find_checkpoint_in_dir(tmp_path)
    assert str(clip_files.find_clip(str(tmp_path)).weights[0]) == loaded


def test_a_folder_keeps_one_name_wherever_a_game_resumes(tiny_clip, monkeypatch):
    monkeypatch.chdir(tiny_clip.parent)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tiny_clip.parent))
    names = {Clip(name).name for name in ("model", "local-dir:model", "~/model")}
    assert names == {full_name("~/model")} == {str(tiny_clip)}


def test_a_folder_without_weights_is_refused(tiny_clip, tmp_path):
    shutil.copy(tiny_clip / clip_files.CONFIG, tmp_path)
    with pytest.raises(HalfsaidError, match="has no weights"):
        Clip(str(tmp_path))
    (tmp_path / clip_files.WEIGHTS[0]).write_bytes(b"cut short")
    with pytest.raises(HalfsaidError, match="Cannot load the model"):
        Clip(str(tmp_path)).embed(["a clue"])


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("nothing", "no model or folder"),
        ("ViT-B-32/none", "laion2b"),
        ("./gone", "no model folder"),
    ],
)
def test_a_wrong_name_is_explained(name, said):
    with pytest.raises(HalfsaidError, match=said):
        Clip(name)


def test_a_text_tower_from_transformers_is_read_from_the_folder(tmp_path):
    tower = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.BertConfig(**tower, intermediate_size=16).save_pretrained(tmp_path)
    text = {"hf_model_name": str(tmp_path), "hf_model_pretrained": False, "hf_proj_type": "linear"}
    text["hf_pooler_type"] = "mean_pooler"
    model = open_clip.CustomTextCLIP(**CONFIG | {"text_cfg": text})
    on_hub = dict.fromkeys(("hf_model_name", "hf_tokenizer_name"), "nobody/nothing")
    save(model, CONFIG | {"text_cfg": text | on_hub}, tmp_path)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(hub.fetch("sentence-transformers/all-MiniLM-L6-v2").parent / name, tmp_path)
    assert Clip(str(tmp_path)).embed(["ein Hund"]).shape == (1, 32)


def test_a_model_that_cannot_read_is_refused(tiny_clip, tmp_path):
    shutil.copytree(tiny_clip, tmp_path, dirs_exist_ok=True)
    (tmp_path / clip_files.CONFIG).write_text('{"model_cfg": {"embed_dim": 32}}', "utf-8")
    with pytest.raises(HalfsaidError, match="no text_cfg"):
        Clip(str(tmp_path))
