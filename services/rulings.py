"""Makes, signs off and withdraws rulings: on a claim with its repeats, or on one post alone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Literal

from ..agents.verify import TEXT, Verify
from ..claims.stored import claim_of
from ..evidence.importers.fields import link
from ..schemas import BadRecordError, Claim, Label, Verdict
from ..schemas.base import now
from ..schemas.errors import ConflictError, NotAllowedError
from ..schemas.verdicts import EDITORS, Citation, Review, Revision, Role
from ..store.search import Search
from ..streams.resources import Resources
from ..streams.upkeep.revising import revise
from ..text.languages import ENGLISH, language_of
from ..text.normalise import normalise
from ..verification.finding import Finding
from ..verification.leads import LeadFinder
from ..verification.methods.few_shot.examples import EXAMPLES, Examples
from ..verification.methods.rulings import (
    REVIEW,
    REWORDED,
    RULINGS,
    InForce,
    Ruling,
    forget_rulings,
    repeat_key,
    reviewed,
    ruling_on,
)

MAX_CHARS = {"claim": 2_000, "reviewer's name": 200, "note": 2_000}
MAX_SOURCES = 20
_MOST_REWORDINGS = 100  # each costs two readings by a model, and the reviewer is waiting
_BATCH = 500


def record_feedback(
    resources: Resources,
    *,
    verdict_id: str | None = None,
    text: str | None = None,
    label: Label | None = None,
    reviewer: str,
    note: str | None = None,
    about: Literal["claim", "post"] = "claim",
    rating: str | None = None,
    sources: Sequence[Citation] | None = None,
    role: Role | None = None,
    revision: int | None = None,
) -> list[Verdict]:
    """Rule on a stored verdict, or on a claim's text. Returns those that changed, the named one first.

    `role` is the reviewer's if they have an account, and `revision` the one that they saw. A ruling that
    repeats the last one keeps whichever of its note, rating and sources are not given.
    """
    named, claim = _subject(resources, verdict_id, text, revision)
    if about == "post" and not named:
        raise BadRecordError("A ruling about a post needs the id of its stored verdict.")
    label, word = _label_and_rating(resources.settings.desk_ratings, label, rating, about)
    own = named.review if named else None
    if about == "claim":
        _refuse_to_undo_an_editor(role, own, _ruling_in_force(resources, claim))
        if role == "reviewer" and named and named.method == REWORDED and label != named.verdict:
            _refuse_to_contradict_an_editor(resources, claim, named.verdict)
    elif own and own.ruled_on in (verdict_id, None):  # else it only inherited the ruling, which stands
        _refuse_to_undo_an_editor(role, own)
    repeated = own if own and (own.verdict, own.about) == (label, about) else None
    if note is None and repeated:
        note = repeated.note
    review = Review(
        verdict=label,
        reviewer=_checked("reviewer's name", reviewer),
        note=_checked("note", note) if note and note.strip() else None,
        reviewed_at=now(),
        about=about,
        ruled_on=verdict_id,
        role=role,
        rating=repeated.rating if repeated and rating is None else word,
        sources=_cited(sources, named) if sources is not None else repeated.sources if repeated else None,
        awaits_sign_off=needs_sign_off(resources, role),
    )
    return _put_in_force(resources, review, claim, named)


def sign_off(
    resources: Resources,
    *,
    verdict_id: str | None = None,
    text: str | None = None,
    editor: str,
    role: Role | None = None,
    revision: int | None = None,
) -> list[Verdict]:
    """Let a ruling's corrections and ClaimReview go out. From then on it counts as an editor's."""
    named, claim = _subject(resources, verdict_id, text, revision)
    waiting = named.review if named else _ruling_in_force(resources, claim)
    if role == "reviewer":
        raise NotAllowedError("Only an editor may sign off a ruling.")
    if not (waiting and waiting.awaits_sign_off):
        raise ConflictError("This claim has no ruling that awaits sign-off.")
    # The ruling stays with the post that it was made on, whose deletion takes the note out of it.
    for first in resources.store.get_verdicts(list(filter(None, [waiting.ruled_on]))).values():
        if first.review == waiting:
            named, claim = first, claim_of(first)
    signed = {"awaits_sign_off": False, "signed_off_by": _checked("reviewer's name", editor)}
    return _put_in_force(resources, waiting.model_copy(update=signed | {"reviewed_at": now()}), claim, named)


def withdraw(
    resources: Resources,
    *,
    verdict_id: str | None = None,
    text: str | None = None,
    role: Role | None = None,
    revision: int | None = None,
) -> list[Verdict]:
    """Take a ruling back. Every claim that it held for is verified afresh, and is returned."""
    named, claim = _subject(resources, verdict_id, text, revision)
    if not (review := named.review if named else _ruling_in_force(resources, claim)):
        raise ConflictError("This claim has no ruling to withdraw.")
    _refuse_to_undo_an_editor(role, review)
    if role == "reviewer" and resources.settings.desk_sign_off and not review.awaits_sign_off:
        raise NotAllowedError("This ruling has gone out, so only an editor may withdraw it.")
    repository = resources.repository(RULINGS)
    rulings = {key: each for key, each in repository.items() if _is_same(each.review, review)}
    others = [] if review.about == "post" else _held_under(resources, review, InForce(resources, rulings))
    # The named one comes last, so that after a failure it can be withdrawn again.
    affected = [*(each for each in others if each.id != verdict_id), *filter(None, [named])]
    verify = Verify(TEXT, resources.new_verifier(), resources.settings.repeat_cache)
    repository.put(dict.fromkeys(rulings))
    resources.repository(EXAMPLES).put(dict.fromkeys(rulings))
    mark, changed = {"withdrawn_at": max(now(), review.reviewed_at)}, []
    for start in range(0, len(affected), _BATCH):
        afresh = verify.verdicts([claim_of(each) for each in affected[start : start + _BATCH]])
        changed += revise(resources, [each.model_copy(update=mark) for each in afresh])
    return changed[::-1]


def left_alone(resources: Resources, text: str, changed: Sequence[Verdict], limit: int = 5) -> list[Verdict]:
    """Stored claims in these very words that a ruling on the bare text missed, since their setting counts."""
    words, reached = normalise(text).casefold(), {each.id for each in changed}
    same = (
        each
        for each in resources.store.matching(Search(text=normalise(text)))
        if each.id not in reached and not each.review and normalise(each.text).casefold() == words
    )
    return list(islice(same, limit))


def needs_sign_off(resources: Resources, role: Role | None) -> bool:
    return resources.settings.desk_sign_off and role not in EDITORS


def outcome_in_words(verdict: Verdict) -> str:
    """For the audit log."""
    if not (review := verdict.review):
        return f"now {verdict.verdict}, automatic"
    if review.about == "post":
        return "this post does not assert it"
    return f"{review.verdict} ({review.rating})" if review.rating else review.verdict


def _put_in_force(resources: Resources, review: Review, claim: Claim, named: Verdict | None) -> list[Verdict]:
    if named and review.about == "post":
        return revise(resources, [_cleared(named, review)])
    ruling = ruling_on(claim, review)
    if review.awaits_sign_off:  # a rewording carries no review, so nothing would hold its correction back
        ruling = ruling.model_copy(update={"text": None})
    resources.repository(RULINGS).put({ruling.key: ruling})
    if named and resources.store.deleted([named.post_key]):  # since it was read
        forget_rulings(resources, [named.post_key])
    changed = revise(resources, [_under(named, reviewed(review))]) if named else []
    repeats = _repeats(resources, claim, ruling, named.narrative_id if named else None)
    while batch := list(islice(repeats, _BATCH)):
        changed += revise(resources, batch)
    if not review.awaits_sign_off:
        (case,) = LeadFinder(resources).cases([claim])
        Examples(resources).add({ruling.key: (case, review.verdict, named is not None and _was_open(named))})
    return changed


def _subject(
    resources: Resources, verdict_id: str | None, text: str | None, revision: int | None
) -> tuple[Verdict | None, Claim]:
    if verdict_id is None:
        words = _checked("claim", text)
        lang = language_of(words, None, resources.settings.language_codes) or ENGLISH
        return None, Claim(id="", post_id="", post_key="", text=words, lang=lang)
    named = _stored(resources, verdict_id)
    if revision is not None and named.revision != revision:
        change = f"{named.review.reviewer} ruled it" if named.review else "it has become"
        raise ConflictError(f"Since you opened this claim, {change} {named.verdict}.")
    return named, claim_of(named)


def _ruling_in_force(resources: Resources, claim: Claim) -> Review | None:
    found = resources.repository(RULINGS).get([repeat_key(claim)])
    return next((each.review for each in found.values()), None)


def _refuse_to_undo_an_editor(role: Role | None, *reviews: Review | None) -> None:
    for review in reviews:
        if role == "reviewer" and review and review.is_an_editors:
            editor = review.signed_off_by or review.reviewer
            raise NotAllowedError(
                f"{editor} has ruled on this claim as an editor. Ask an editor to change it."
            )


def _refuse_to_contradict_an_editor(resources: Resources, claim: Claim, label: Label) -> None:
    """Ruling on a rewording would otherwise overturn an editor's ruling for its whole narrative."""
    rulings = resources.repository(RULINGS).items()
    theirs = {
        key: each for key, each in rulings if each.review.is_an_editors and each.review.verdict == label
    }
    if InForce(resources, theirs).findings([claim])[0]:
        raise NotAllowedError("An editor ruled on this claim in other words. Only an editor may change that.")


def _is_same(one: Review, other: Review) -> bool:
    """A deletion may have taken the note out of either."""
    return (one.reviewer, one.reviewed_at) == (other.reviewer, other.reviewed_at)


def _held_under(resources: Resources, review: Review, in_force: InForce) -> list[Verdict]:
    return [
        each
        for each in resources.store.matching(Search(labels=[review.verdict], methods=[REVIEW, REWORDED]))
        if (_is_same(each.review, review) if each.review else in_force.findings([claim_of(each)])[0])
    ]


def _label_and_rating(
    ratings: Mapping[str, Label], label: Label | None, rating: str | None, about: str
) -> tuple[Label, str | None]:
    if about == "post":
        if rating or label not in (None, "unverified"):
            raise BadRecordError("A post that does not assert the claim takes no verdict or rating.")
        return "unverified", None
    if not rating:
        if not label:
            raise BadRecordError("A ruling needs a verdict, or one of the desk's ratings.")
        return label, None
    if not (word := next((each for each in ratings if each.casefold() == rating.strip().casefold()), None)):
        known = f"Its own are: {', '.join(ratings)}." if ratings else "It has none: see desk_ratings."
        raise BadRecordError(f"The desk has no rating {rating[:100]!r}. {known}")
    if label not in (None, ratings[word]):
        raise BadRecordError(f"The rating {word!r} means {ratings[word]}, and not {label}.")
    return ratings[word], word


def _cited(sources: Sequence[Citation], named: Verdict | None) -> tuple[Citation, ...]:
    if len(sources) > MAX_SOURCES:
        raise BadRecordError(f"A ruling may cite {MAX_SOURCES} sources.")
    shown = {each.id: each for each in reversed(named.evidence)} if named else {}
    cited = []
    for number, source in enumerate(sources, 1):
        if evidence := shown.get(source.evidence_id or ""):
            cited.append(Citation(url=link(evidence.url), title=evidence.title, evidence_id=evidence.id))
        elif url := link(source.url):
            cited.append(Citation(url=url, title=source.title))
        else:
            raise BadRecordError(
                f"Source {number} is neither an http or https address nor this claim's evidence."
            )
    return tuple(dict.fromkeys(cited))


def _checked(what: str, text: str | None) -> str:
    text = (text or "").encode("utf-8", "replace").decode().strip()
    if not text:
        raise BadRecordError(f"The {what} is empty.")
    if len(text) > MAX_CHARS[what]:
        raise BadRecordError(f"The {what} may have {MAX_CHARS[what]:,} characters, and has {len(text):,}.")
    return text


def _stored(resources: Resources, verdict_id: str) -> Verdict:
    if (verdict := resources.store.get_verdicts([verdict_id]).get(verdict_id)) is None:
        raise BadRecordError(f"No stored verdict has the id {verdict_id[:100]!r}.")
    return verdict


def _repeats(resources: Resources, claim: Claim, ruling: Ruling, narrative: str | None) -> Iterator[Verdict]:
    """Among the verdicts that have all the claim's words, and the narratives of the first repeats."""
    store, seen = resources.store, {claim.id}
    in_force = InForce(resources, {ruling.key: ruling})
    rewordings: dict[str, Finding | None] = {}
    narratives = {narrative}

    def of_the_narratives() -> Iterator[Verdict]:
        for each in sorted(filter(None, narratives)):
            yield from store.matching(Search(narrative_id=each))

    for verdict in chain(store.matching(Search(text=normalise(claim.text))), of_the_narratives()):
        if verdict.id in seen or (verdict.review and verdict.review.about == "post"):
            continue
        seen.add(verdict.id)
        other = claim_of(verdict)
        if (key := repeat_key(other)) == ruling.key:
            (finding,) = in_force.findings([other])
        elif verdict.review:
            continue  # a person's word on these very words outweighs a model's
        else:
            key += f" {other.day}"
            if key not in rewordings and len(rewordings) < _MOST_REWORDINGS:
                (rewordings[key],) = in_force.findings([other])
            finding = rewordings.get(key)
        if finding:
            narratives.add(verdict.narrative_id)
            yield _under(verdict, finding)


def _under(verdict: Verdict, finding: Finding) -> Verdict:
    return verdict.model_copy(
        update={
            "verdict": finding.label,
            "confidence": round(finding.confidence, 3),
            "method": finding.method,
            "explanation": finding.explanation,
            "review": finding.review,
            "stance": None if verdict.review and verdict.review.about == "post" else verdict.stance,
            "decided_at": now(),
        }
    )


def _cleared(verdict: Verdict, review: Review) -> Verdict:
    explanation = f"{review.reviewer} found that this post does not assert the claim."
    cleared = _under(verdict, Finding("unverified", 1.0, REVIEW, explanation, review=review))
    return cleared.model_copy(update={"stance": "denies" if verdict.stance == "denies" else "discusses"})


def _was_open(verdict: Verdict) -> bool:
    """Whether the methods before few-shot left it unverified, as they last saw it."""
    revisions: list[Revision | Verdict] = [*verdict.history, verdict]
    automatic = [each for each in revisions if each.review is None]
    return bool(automatic) and automatic[-1].method in ("none", "few-shot")
