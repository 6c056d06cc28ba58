"""Learns a *memory* of what people say for each card, by kernel ridge regression.

Each clue or explanation is labelled with how well it suited each card at its table. The regression
finds each text's weight on each card, so that a new clue scores as the texts that it is like.

A round's *target* is the storyteller's card. The *reference clues* are a fixed list of ordinary
ones, which show how each card usually scores.
"""

import math
from collections.abc import Sequence

import numpy as np

from halfsaid.cards.bank import reference_clues
from halfsaid.cards.decks import Deck
from halfsaid.cards.pictures import thumbprint
from halfsaid.cards.rounds import Round
from halfsaid.errors import HalfsaidError
from halfsaid.models.arrays import Floats, batches
from halfsaid.models.encoders.emoji_names import in_words
from halfsaid.models.encoders.meanings import Meanings
from halfsaid.models.encoders.sentences import SentenceEncoder
from halfsaid.models.memory.stored import Memory
from halfsaid.models.similarity.clue_likeness import Spellings, Texts, likeness
from halfsaid.progress import SILENT, Progress

# These were chosen on people's rounds.

# The storyteller's card is labelled 1. A decoy is labelled this, and more for each vote.
_DECOY_LABEL = 0.06
_LABEL_PER_VOTE = 0.13
# The ridge for a text that was said once, and what every text has besides.
_RIDGE = 3.0
_LEAST_RIDGE = 0.01
# How much a card takes of the scores of cards that draw the same clues. In a deck that is larger
# than usual it takes less of each.
_BORROWING = 0.2
_USUAL_DECK = 84
# A card's variance is mixed with the mean of all: one seen once must not shout as loudly as others.
_OWN_VARIANCE_WEIGHT = 0.8
_MEAN_VARIANCE_WEIGHT = 0.2
_LEAST_VARIANCE = 1e-8
# Each card starts as if it had been told so many times, just as often as chance would have it.
_PRIOR_ROUNDS = 20

# Blocks of texts are solved apart and averaged, so time is linear and the working set is fixed.
_BLOCK = 14_000
_KERNEL_ROWS_AT_ONCE = 500
_TEXTS_AT_ONCE = 3000


def learn(
    rounds: Sequence[Round], deck: Deck, encoder: SentenceEncoder, progress: Progress = SILENT
) -> Memory:
    if not rounds or any(played.target is None for played in rounds):
        raise HalfsaidError("A memory needs at least one round, and a target in each.")
    cards = sorted({card for played in rounds for card in played.table})
    texts, counts, labels = _labelled_texts(rounds, cards)
    meanings, spellings = Meanings(encoder, progress), Spellings(texts)
    said = Texts(_read(texts, meanings, progress), spellings.by_piece.T.tocsr())
    reference = Texts(meanings.of(reference_clues()), spellings.of(reference_clues()))
    weights, reference_scores = _regress(said, counts, labels, reference, progress)
    return Memory(
        encoder=encoder.name,
        rounds=len(rounds),
        texts=texts,
        meanings=said.meanings,
        weights=weights @ _borrowing(reference_scores),
        digests=[deck[card].digest for card in cards],
        thumbprints=np.stack([thumbprint(deck[card].path) for card in cards]),
        prior=_prior(rounds, cards),
    )


def _read(texts: list[str], meanings: Meanings, progress: Progress) -> Floats:
    """Embed the texts some at a time, so that the encoder's and the cache's copies stay small."""
    parts = np.array_split(np.arange(len(texts)), math.ceil(len(texts) / _TEXTS_AT_ONCE))
    vectors = np.empty((len(texts), meanings.width), np.float32)
    for rows in parts:
        progress.step("Reading the rounds", int(rows[0]), len(texts))
        vectors[rows] = meanings.of([texts[row] for row in rows])
    progress.step("Reading the rounds", len(texts), len(texts))
    return vectors


def _labelled_texts(rounds: Sequence[Round], cards: list[str]) -> tuple[list[str], Floats, Floats]:
    """Each different text, how often it was said, and its mean label on each card."""
    column = {card: at for at, card in enumerate(cards)}
    said: dict[str, list[dict[str, float]]] = {}
    for clue, table, target, votes, explanation in rounds:
        assert target
        drawn = np.array(votes or [0] * len(table), float)
        # A round put to a crowd should count as one table.
        drawn *= min(1, len(table) / max(drawn.sum(), 1))
        label = dict(zip(table, _DECOY_LABEL + _LABEL_PER_VOTE * drawn, strict=True))
        label[target] = 1.0
        said.setdefault(in_words(clue), []).append(label)
        if explanation:
            said.setdefault(in_words(explanation), []).append({target: 1.0})
    texts = sorted(said)
    labels = np.zeros((len(texts), len(cards)), np.float32)
    for row, text in zip(labels, texts, strict=True):
        for label in said[text]:
            row[[column[card] for card in label]] += list(label.values())
    counts = np.array([len(said[text]) for text in texts], np.float32)
    # From sums to means, less each card's mean over all that was said.
    labels -= labels.sum(axis=0) / counts.sum() * counts[:, None]
    labels /= counts[:, None]
    return texts, counts, labels


def _regress(
    said: Texts, counts: Floats, labels: Floats, reference: Texts, progress: Progress
) -> tuple[Floats, Floats]:
    """The weights, texts by cards, and the scores that they give to the reference clues."""
    from scipy import linalg

    blocks = math.ceil(len(labels) / _BLOCK)
    weights = np.zeros_like(labels)
    reference_scores = np.zeros((len(reference.meanings), labels.shape[1]), np.float32)
    for number in range(blocks):
        progress.step("Learning", number, blocks)
        rows = slice(number, None, blocks)
        block = said.part(rows)
        by_piece, size = block.spellings.T.tocsr(), len(block.meanings)
        kernel = np.empty((size, size), np.float32)
        for some in batches(size, _KERNEL_ROWS_AT_ONCE):
            kernel[some] = likeness(block.part(some), block.meanings, by_piece)
        # Averaging takes out noise too, so each block needs less of the ridge.
        kernel[np.diag_indices(size)] += _RIDGE / blocks / counts[rows] + _LEAST_RIDGE
        factor = linalg.cho_factor(kernel.T, overwrite_a=True, check_finite=False)
        weights[rows] = linalg.cho_solve(factor, labels[rows], check_finite=False) / blocks
        reference_scores += likeness(reference, block.meanings, by_piece) @ weights[rows]
        del kernel, factor
    progress.step("Learning", blocks, blocks)
    return weights, reference_scores


def _borrowing(reference_scores: Floats) -> Floats:
    """A matrix, cards by cards, by which each borrows from those that draw the same clues.

    It also evens out the spreads of the cards' scores.
    """
    clues, cards = reference_scores.shape
    spreads = _spreads(reference_scores)
    standardised = (reference_scores - reference_scores.mean(axis=0)) / spreads
    correlations = standardised.T @ standardised / clues
    np.fill_diagonal(correlations, 0)
    borrowed = _BORROWING * min(1, _USUAL_DECK / cards) * correlations
    mixing = (np.eye(cards) + borrowed) / spreads[:, None]
    return np.asarray(mixing / _spreads(reference_scores @ mixing), np.float32)


def _spreads(scores: Floats) -> Floats:
    """Each card's standard deviation, drawn towards that of the others."""
    variances = scores.var(axis=0)
    mixed = _OWN_VARIANCE_WEIGHT * variances + _MEAN_VARIANCE_WEIGHT * variances.mean()
    return np.asarray(np.sqrt(mixed + _LEAST_VARIANCE))


def _prior(rounds: Sequence[Round], cards: list[str]) -> Floats:
    """For each card, the log of how often it was told against how often chance would have it told.

    A card that fits every clue is often a decoy, so its being on the table is weak evidence.
    """
    told, expected = dict.fromkeys(cards, 0.0), dict.fromkeys(cards, 0.0)
    for played in rounds:
        for card in played.table:
            told[card] += card == played.target
            expected[card] += 1 / len(played.table)
    odds = [(told[card] + _PRIOR_ROUNDS) / (expected[card] + _PRIOR_ROUNDS) for card in cards]
    return np.log(np.array(odds, np.float32))
