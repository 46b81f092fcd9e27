"""The clauses of a sentence that each say something alone, and its tense, from spaCy's parser."""

import threading
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from .spacy_models import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span, Token

_FINITE = ("VBD", "VBP", "VBZ", "MD")
_SUBJECTS = ("nsubj", "nsubjpass", "expl")
_AUXILIARIES = ("aux", "auxpass")
_lock = threading.Lock()


class Parse(NamedTuple):
    clauses: tuple[str, ...]  # the text alone, if it cannot be divided safely
    is_past: bool


@lru_cache(256)
def parse(text: str) -> Parse:
    pipeline = _pipeline()
    with _lock, pipeline.memory_zone():
        documents = list(pipeline.pipe(text.split("; ")))
        clauses = [clause for each in documents if len(each) for clause in _clauses(each[:])]
        tenses = [token.tag_ for each in documents for token in each if token.tag_ in _FINITE]
    return Parse(tuple(clauses) if len(clauses) > 1 else (text,), tenses[:1] == ["VBD"])


@cache
def _pipeline() -> "Language":
    return load_pipeline(exclude=("ner", "senter", "attribute_ruler", "lemmatizer"))


def _clauses(sentence: "Span") -> list[str]:
    """Each later clause is given the first one's opening ("In 2019,"), and its subject if it has none."""
    root = sentence.root
    verbs = [root, *(verb for verb in root.conjuncts if verb.tag_.startswith("VB"))]
    subject = _child(root, *_SUBJECTS)
    # What is reported, supposed or only one of two alternatives is not claimed by itself.
    if len(verbs) < 2 or subject is None or any(_child(verb, "ccomp") for verb in verbs):
        return [sentence.text]
    if any(token.lower_ in ("or", "nor", "if", "unless") for token in sentence):
        return [sentence.text]
    document = sentence.doc
    starts = [0, *sorted(verb.left_edge.i for verb in verbs[1:]), len(document)]
    spans = [_trimmed(document[start:end]) for start, end in pairwise(starts)]
    opening = document[: subject.left_edge.i].text_with_ws
    named = document[subject.left_edge.i : subject.right_edge.i + 1].text
    has_rival = any(token.tag_.startswith("NNP") and token.dep_ == "dobj" for token in spans[0])
    clauses = [spans[0].text]
    for verb, span in zip(sorted(verbs[1:], key=lambda verb: verb.i), spans[1:], strict=True):
        own = _child(verb, *_SUBJECTS)
        is_finite = any(each.tag_ in _FINITE for each in (verb, _child(verb, *_AUXILIARIES)) if each)
        if own is None and (not is_finite or _child(root, "neg") or subject.dep_ == "expl"):
            return [sentence.text]
        if own is None:
            text = f"{named} {span.text}"
        elif own.lower_ in ("it", "he", "she", "they") and not has_rival:
            text = f"{document[span.start : own.i].text_with_ws}{named} {document[own.i + 1 : span.end].text}"
        else:
            text = span.text
        has_own_time = any(token.like_num for token in span if token.dep_ == "pobj")
        clauses.append(text if has_own_time else opening + text)
    return clauses


def _child(head: "Token", *relations: str) -> "Token | None":
    return next((child for child in head.children if child.dep_ in relations), None)


def _trimmed(span: "Span") -> "Span":
    while len(span) > 1 and span[-1].tag_ in ("CC", ",", ".", ":"):
        span = span[:-1]
    return span
