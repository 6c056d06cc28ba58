from halfsaid.models.sentences import ENCODERS, SentenceEncoder


def test_the_default_encoder_reads_meaning(monkeypatch):
    """Other tests use the small one, for time."""
    monkeypatch.delenv("HALFSAID_ENCODER", raising=False)
    encoder = SentenceEncoder()
    assert encoder.name == ENCODERS["large"]
    clues = encoder.embed(["winter", "bedtime", "all at sea"])
    cards = encoder.embed(["a snowman on a sledge", "a child asleep", "a ship in a storm"])
    assert (clues @ cards.T).argmax(axis=1).tolist() == [0, 1, 2]
