"""A row as a case to verify. The home's index is searched, unless the row brings its own evidence."""

from collections.abc import Sequence

from pydantic import ValidationError

from ..files import as_id, parse_date
from ..schemas import BadRecordError, Claim, Evidence, SetupError
from ..schemas.base import describe
from ..streams.resources import Resources
from ..verification.finding import Case
from ..verification.leads import LeadFinder
from .examples import Example


def cases_of(examples: Sequence[Example], resources: Resources) -> list[Case]:
    finder = LeadFinder(resources)
    own = [own_evidence(example) for example in examples]
    claims = [claim_of(example) for example in examples]
    searching = [claim for claim, evidence in zip(claims, own, strict=True) if evidence is None]
    if searching and not resources.index.collections():
        raise SetupError("The evidence index is empty. Fill it with `claimstream evidence add PATH`.")
    searched = iter(finder.cases(searching))
    return [
        next(searched) if evidence is None else finder.case_among(claim, evidence)
        for claim, evidence in zip(claims, own, strict=True)
    ]


def claim_of(example: Example) -> Claim:
    fields = example.fields
    try:
        return Claim(
            id=example.id,
            post_id=example.id,
            post_key=example.id,
            text=example.text,
            speaker=fields.get("speaker") or None,
            place=fields.get("place") or None,
            posted_at=parse_date(fields.get("claim_date") or fields.get("date")),
        )
    except ValidationError as error:
        raise BadRecordError(describe(error)) from None


def own_evidence(example: Example) -> list[Evidence] | None:
    brought = example.fields.get("evidence")
    if brought is None:
        return None
    passages = []
    for number, item in enumerate(brought if isinstance(brought, list) else [brought], 1):
        fields = item if isinstance(item, dict) else {"text": item, "title": example.fields.get("title")}
        known = {name: value for name, value in fields.items() if value is not None}
        try:
            passages.append(Evidence.model_validate(known | {"id": as_id(fields.get("id")) or str(number)}))
        except ValidationError as error:
            raise BadRecordError(f"its evidence {number}: {describe(error)}") from None
    return passages
