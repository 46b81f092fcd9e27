"""Spells out who "she", "we" and "it" are, so that a claim can be searched for and read alone."""

import re
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ..evidence.index import TextEncoder
from ..schemas import Claim
from ..text.languages import ENGLISH
from ..text.spacy_models import load_pipeline
from .standalone import as_written, is_quoted, with_setting
from .statements import words_of

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

_SEX = dict.fromkeys(("he", "him", "his"), -1) | dict.fromkeys(("she", "her"), 1)
_THIRD_PERSON = re.compile(r"\b(?:he|him|his|she|her)\b|^\W*(?:(?:and|but|so) )?(?:it|they)\b", re.IGNORECASE)
_SPOKEN_YOU = re.compile(r"\byou\b", re.IGNORECASE)
_MY = re.compile(r"\b[Mm]y\b")
_WE = re.compile(r"\b[Ww]e\b(?!['’])|\b[Ww]e['’]\w+")
# How much nearer to "she" than to "he" the encoder puts a woman, and a man. A surname alone says less.
_WOMAN, _WOMANS_SURNAME, _MANS_SURNAME = 0.12, 0.17, -0.045
_A_PERSON = 0.55  # the cosine of a noun such as "father" to "man", "woman" or "parent"
_MOST_OPPONENTS = 2  # an opponent and a moderator: among more, "he" could be anyone
_LOOKED_BACK_CHARS = 600


class Resolver:
    """A parser finds the candidates. A pronoun with no likely one is left as it is. English only."""

    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder = encoder
        self._lock = threading.Lock()

    def resolved(self, claims: Sequence[Claim]) -> list[Claim]:
        return [
            claim if claim.resolved or claim.lang != ENGLISH else self._resolved(claim) for claim in claims
        ]

    def _resolved(self, claim: Claim) -> Claim:
        text = claim.text
        earlier = " ".join(filter(None, (claim.parent, claim.earlier or claim.previous)))[
            -_LOOKED_BACK_CHARS:
        ]
        opponents = claim.other_speakers if len(claim.other_speakers) <= _MOST_OPPONENTS else ()
        if ((earlier or opponents) and _THIRD_PERSON.search(text)) or (
            opponents and _SPOKEN_YOU.search(text)
        ):
            with self._lock, self._parser.memory_zone():
                sentence, before = self._parser.pipe([text, earlier])
                text = self._with_referents(sentence, before, claim.speaker, opponents)
        text = with_setting(text, claim)
        if speaker := claim.speaker:
            own = f"{as_written(speaker)}'s"
            text = _MY.sub(lambda my: my[0] if is_quoted(my.string, my.start()) else own, text)
        if side := (claim.speaker and f"{as_written(claim.speaker)}'s side") or claim.place:
            text = _WE.sub(lambda we: f"{we[0]} [{side}]", text, count=1)
        return claim if text == claim.text else claim.model_copy(update={"resolved": text})

    @cached_property
    def _parser(self) -> "Language":
        return load_pipeline(exclude=("lemmatizer", "senter"))

    def _with_referents(
        self, sentence: "Doc", earlier: "Doc", speaker: str | None, opponents: Sequence[str]
    ) -> str:
        pieces, done = [], set()
        for token in sentence:
            word, referent = token.lower_, None
            person = _SEX.get(word, word)
            if person not in done:
                done.add(person)
                if word in _SEX and not any(self._people(sentence[: token.i], _SEX[word], speaker)):
                    people = (
                        name
                        for part in reversed(list(earlier.sents))
                        for name in self._people(part, _SEX[word], speaker)
                    )
                    fitting = (
                        as_written(name)
                        for name in opponents[:1]
                        if self._may_be(as_written(name), _SEX[word])
                    )
                    referent = next(people, None) or next(fitting, None)
                elif word in ("it", "they") and token.i <= 1 and _is_a_real_subject(token):
                    referent = _last_subject(earlier, is_plural=word == "they")
                elif word == "you" and opponents and token.dep_ == "nsubj" and token.head.tag_ == "VBD":
                    referent = as_written(opponents[0])  # "you said"; in the present it means anyone
            if referent and token.i == 0:
                referent = referent[:1].upper() + referent[1:]
            possessive = "'s" if token.tag_ == "PRP$" else ""
            pieces.append(f"{referent}{possessive}{token.whitespace_}" if referent else token.text_with_ws)
        return "".join(pieces)

    def _people(self, part: "Span", sex: int, speaker: str | None) -> Iterator[str]:
        """Names, and nouns such as "my father", in order. Nobody calls themselves "he"."""
        for phrase in part.noun_chunks:
            head = phrase.root
            if head.ent_type_ == "PERSON":
                name = next(each.text for each in part.doc.ents if each.start <= head.i < each.end)
                if self._may_be(name, sex) and not words_of(name) & words_of(speaker or ""):
                    yield name
            elif head.tag_ == "NN" and self._is_a_person(head.text, sex):
                yield phrase.text

    def _may_be(self, name: str, sex: int) -> bool:
        if " " in name:
            return (self._leaning(name) > _WOMAN) == (sex > 0)
        return self._leaning(name) > _MANS_SURNAME if sex > 0 else self._leaning(name) < _WOMANS_SURNAME

    def _is_a_person(self, noun: str, sex: int) -> bool:
        own, *people = self._encoder.encode([noun, "man", "woman", "parent"])
        return max(own @ each for each in people) >= _A_PERSON and (self._leaning(noun) > _WOMAN) == (sex > 0)

    def _leaning(self, words: str) -> float:
        own, she, he = self._encoder.encode([words, "she", "he"])
        return float(own @ (she - he))


def _is_a_real_subject(pronoun: "Token") -> bool:
    """Not the "it" of "it is clear that" or "it took years to"."""
    is_extraposed = pronoun.lower_ == "it" and any(
        child.dep_ in ("ccomp", "xcomp") for child in pronoun.head.rights
    )
    return pronoun.dep_.startswith("nsubj") and not is_extraposed


def _last_subject(earlier: "Doc", *, is_plural: bool) -> str | None:
    for sentence in reversed(list(earlier.sents)):
        subjects = (
            each
            for each in sentence.noun_chunks
            if each.root.dep_.startswith("nsubj") and each.root.head == sentence.root
        )
        if (subject := next(subjects, None)) is None or subject.root.lower_ not in ("it", "they"):
            tags = ("NNS", "NNPS") if is_plural else ("NN", "NNP")
            if subject and subject.root.tag_ in tags and subject.root.ent_type_ != "PERSON":
                return str(earlier[subject.root.left_edge.i : subject.root.right_edge.i + 1].text)
            break
    return None
