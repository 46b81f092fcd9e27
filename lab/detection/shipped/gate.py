"""The default gate: StyleLTC's closed-form cell, taught by the default check-worthiness model."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from ....models.adapters import WEIGHTS_FILE, adapter_folder
from ....models.detection import Detector
from ....models.detection.features import sentence_features
from ....models.detection.phrases import BUCKETS, Phrases, phrase_buckets
from ....models.detection.vectors import spacy_vectors
from ....text.normalise import normalise
from ..liquid import LiquidTuning, StyleNetwork, fit, logistic_regression
from .claims import generic_claims, generic_facts, generic_opinions, loaded, plain_claims, short_claims
from .corpus import Corpus, sample
from .teaching import debate_lessons, sentences, taught, unzipped

TUNING = LiquidTuning("cfc", epochs=3, batch_size=128, learning_rate=0.005)
RECALL = 0.985  # a margin over 98%, for claims unlike those it is set on
_HELD_BACK_CLAIMS = 600


def features_of(texts: Sequence[str], *, style: bool = True) -> NDArray[np.float32]:
    return sentence_features([normalise(text) for text in texts], spacy_vectors(), style=style)


def tuning_claims(corpus: Corpus) -> list[str]:
    """Debate claims and others that the gate is not trained on."""
    debates = [row["text"] for row in corpus.tuning("ct24_checkworthy") if row["label"]]
    return debates + sample(plain_claims(corpus, 12_000), _HELD_BACK_CLAIMS)


def train_gate(corpus: Corpus, teacher: Detector, work: Path) -> tuple[StyleNetwork, Phrases]:
    tweets = (
        corpus.chatter(captions=False)
        + sample(corpus.chatter(captions=True), 6000)
        + [row["text"] for row in corpus.training("ct22_claim_tweets") + corpus.training("scitweets")]
        + corpus.texts("inputs/chatter/news_tweets")[-2000:]
    )
    held_back = set(tuning_claims(corpus))
    claims = [text for text in plain_claims(corpus, 12_000) + short_claims(corpus) if text not in held_back]
    weights = zlib.crc32((adapter_folder("heads") / WEIGHTS_FILE).read_bytes())
    scored = taught(teacher, sentences(tweets), work / f"gate-lessons-{weights:08x}.json")
    # The gate is to ask "could this be a claim?", so doubtful cases and minor facts count for more.
    lessons = (
        [(text, float(np.clip((score - 0.1) / 0.5, 0, 1))) for text, score in scored]
        + [(text, 0.5 if 0 < target < 1 else target) for text, target in debate_lessons(corpus)]
        + [(text, 0.0) for text in generic_opinions(corpus, 1500)]
        + [(text, 1.0) for text in generic_claims(2000) + generic_facts(500)]
        + [(text, 1.0) for text in claims + loaded(sample(claims, 3000))]
    )
    texts, targets = unzipped(lessons)
    features = features_of(texts)
    network = fit(features, np.array(targets), TUNING, work)
    return network, _fit_phrases(texts, network.scores(features), np.array(targets))


def _fit_phrases(texts: Sequence[str], scores: NDArray[np.float32], targets: NDArray[np.float64]) -> Phrases:
    buckets = [phrase_buckets(normalise(text)) for text in texts]
    counts = np.array([len(row) for row in buckets])
    present = (
        np.repeat(counts**-0.5, counts),
        np.concatenate(buckets),
        np.concatenate([[0], counts.cumsum()]),
    )
    logits = special.logit(scores.astype(float).clip(1e-7, 1 - 1e-7))[:, None]
    inputs = sparse.hstack([sparse.csr_matrix(present, shape=(len(texts), BUCKETS)), logits], format="csr")
    fitted = logistic_regression(inputs, targets, strength=2.0)
    *weights, slope = fitted.coef_[0]
    return Phrases(np.array(weights, np.float16), np.array([slope, fitted.intercept_[0]], np.float32))
