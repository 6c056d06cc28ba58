import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from halfsaid.errors import HalfsaidError
from halfsaid.models.encoders.sentences import ENCODERS, SentenceEncoder
from halfsaid.models.runtime import hub
from halfsaid.progress import Progress

pytestmark = pytest.mark.model


def test_the_default_encoder_reads_meaning(monkeypatch):
    """Other tests use the small one, for time."""
    monkeypatch.delenv("HALFSAID_ENCODER", raising=False)
    encoder = SentenceEncoder()
    assert encoder.name == ENCODERS["large"]
    clues = encoder.embed(["winter", "bedtime", "all at sea"])
    cards = encoder.embed(["a snowman on a sledge", "a child asleep", "a ship in a storm"])
    assert (clues @ cards.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_the_default_encoder_gives_sentence_transformers_own_vectors(tmp_path, monkeypatch):
    from sentence_transformers import SentenceTransformer

    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path))
    counting = " ".join(map(str, range(200)))
    texts = ["", " Ünïcode’s 雪だるま 🎈\t", "A <mask> [UNK] </s> here", counting[:150], counting]
    stock = SentenceTransformer(str(hub.fetch(ENCODERS["large"]).parent), device="cpu")
    stock.max_seq_length = 128
    encoder = SentenceEncoder("large", "cpu")
    assert np.allclose(encoder.embed(texts), stock.encode(texts), atol=2e-4)
    assert list(map(encoder.cuts_short, texts[-2:])) == [False, True]


def test_encoders_of_one_model_share_its_weights_and_take_turns(tmp_path, monkeypatch):
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path))
    busy, other = SentenceEncoder("large"), SentenceEncoder("large")
    progress, answered = Progress(), []
    with ThreadPoolExecutor() as pool:

        def between_batches(_, done, __):
            if done == 1:
                answered.append(pool.submit(other.embed, ["a turn of my own"]).result(timeout=60))

        progress.step = between_batches
        busy.embed(["zugzwang 1", "a longer text than that first one is"], progress)
    assert answered
    assert busy.load() is other.load()


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(hub.fetch(ENCODERS["small"]).parent, tmp_path / "model")


@pytest.mark.parametrize("pooling", ["cls", "lasttoken"])
def test_a_models_own_pooling_layers_and_prompt_are_used(folder, tmp_path, pooling):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    layers = [
        modules.Transformer(str(folder)),
        modules.Pooling(384, pooling),
        modules.Dense(384, 9),
    ]
    model = SentenceTransformer(modules=layers, prompts={"q": "clue: "}, default_prompt_name="q")
    model.save(str(tmp_path / "own"), create_model_card=False)
    texts = ["a dog", "the finer points of tax law"]
    wanted = model.encode(texts, normalize_embeddings=True)
    assert np.allclose(SentenceEncoder(str(tmp_path / "own")).embed(texts), wanted, atol=2e-3)


def test_a_model_without_its_tokenizer_is_refused(folder):
    for name in ("tokenizer.json", "vocab.txt"):
        (folder / name).unlink()
    with pytest.raises(HalfsaidError, match="tokenizer"):
        SentenceEncoder(str(folder)).embed(["a dog", "tax law"])
