"""With a tiny model of the same kind, in a cache of its own."""

import shutil

import numpy as np
import pytest

from halfsaid.models.dibs import entailment
from halfsaid.models.runtime import hub
from halfsaid.progress import Progress

PAIRS = [("The dog barks.", "It makes a noise.")]


@pytest.fixture
def folder(tmp_path, monkeypatch, entailment_model):
    import transformers

    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(hub.fetch(entailment_model).parent / name, tmp_path)
    layers = {f"{part}_layers": 1 for part in ("encoder", "decoder")}
    widths = {f"{part}_ffn_dim": 16 for part in ("encoder", "decoder")}
    config = transformers.BartConfig(d_model=16, num_labels=3, **layers, **widths)
    transformers.BartForSequenceClassification(config).save_pretrained(tmp_path)
    monkeypatch.setattr(hub, "fetch", lambda *_, **__: tmp_path / "model.safetensors")
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path / "home"))
    return tmp_path


def test_answers_are_kept_by_the_models_content_and_not_its_name(folder):
    import transformers

    first = entailment.EntailmentModel("cpu", Progress()).logits(PAIRS)
    again = entailment.EntailmentModel("cpu", Progress())
    assert (again.logits(PAIRS) == first).all()
    assert not again.is_loaded
    config = transformers.BartConfig.from_pretrained(folder)
    transformers.BartForSequenceClassification(config).save_pretrained(folder)
    assert not np.allclose(entailment.EntailmentModel("cpu", Progress()).logits(PAIRS), first)


def test_a_model_without_its_tokenizer_gives_no_answers_and_says_why(folder):
    for file in folder.glob("tokenizer*"):
        file.unlink()
    notices, progress = [], Progress()
    progress.notice = notices.append
    assert entailment.EntailmentModel("cpu", progress).logits(PAIRS) is None
    assert "lacks its tokenizer" in notices[0]
