"""The flags that make up an alert rule."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    from pydantic import BaseModel

    from ..schemas.alerts import Rule

Model = TypeVar("Model", bound="BaseModel")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The subscription's name or id.")]
Verdicts = Annotated[
    list[str] | None,
    typer.Option(
        "--verdict",
        metavar="LABEL",
        help="refuted, disputed, supported or unverified. Default: the first two; with --surge, all.",
    ),
]
MinConfidence = Annotated[
    float | None, typer.Option("--min-confidence", metavar="0..1", help="Of an automatic verdict.")
]
Keywords = Annotated[
    list[str] | None,
    typer.Option("--keyword", metavar="WORDS", help="Whole words in the claim; vaccin* allows any ending."),
]
Topics = Annotated[
    list[str] | None, typer.Option("--topic", metavar="PHRASE", help="What the claim is about, by meaning.")
]
TopicThreshold = Annotated[
    float | None, typer.Option("--topic-threshold", metavar="0..1", help="Higher is stricter.")
]
Speakers = Annotated[
    list[str] | None, typer.Option("--speaker", metavar="NAME", help="A transcript's speaker, or an author.")
]
Sources = Annotated[
    list[str] | None, typer.Option("--source", metavar="NAME", help="Such as bluesky, x or transcript.")
]
Surge = Annotated[
    int | None, typer.Option("--surge", metavar="N", help="Only once a narrative has N posts in an hour.")
]
Stances = Annotated[
    list[str] | None,
    typer.Option(
        "--stance",
        metavar="STANCE",
        help="asserts, denies or discusses. Default: asserts, for refuted and disputed claims and surges.",
    ),
]
AlreadyChecked = Annotated[
    bool | None,
    typer.Option("--already-checked/--not-already-checked", help="Whether a fact-check covers the claim."),
]
Languages = Annotated[
    list[str] | None, typer.Option("--language", metavar="CODE", help="The sentence's, such as en or es.")
]
DigestMinutes = Annotated[
    float | None, typer.Option(metavar="N", help="Gather alerts for so long, and send them as one.")
]
MaxPerHour = Annotated[
    int | None, typer.Option(metavar="N", help="Messages. Default: no cap for a webhook, 30 for the rest.")
]


def from_flags(model: type[Model], **flags: Any) -> Model:
    """The record that the given flags make. A fault is blamed on its flag."""
    from pydantic import ValidationError

    try:
        return model.model_validate({name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0])
        flag = field.removesuffix("s") if isinstance(flags[field], list) else field
        hint = "NAME" if field == "name" else f"--{flag.replace('_', '-')}"
        raise typer.BadParameter(fault["msg"].removeprefix("Value error, "), param_hint=hint) from None


def cleared(flags: Sequence[str], fields: Sequence[str]) -> dict[str, None]:
    """No value for the field of each of these flags."""
    by_flag = {field.removesuffix("s"): field for field in fields}
    asked = [each.lstrip("-").replace("-", "_").removesuffix("s") for each in flags]
    if not by_flag.keys() >= set(asked):
        known = ", ".join(each.replace("_", "-") for each in by_flag).replace("minute", "minutes")
        raise typer.BadParameter(f"It must be one of: {known}.", param_hint="--clear")
    return dict.fromkeys(by_flag[each] for each in asked)


def rule_of(context: typer.Context) -> "Rule":
    """From the command's parameters that are named as a rule's fields. Only those given count as set."""
    from ..schemas.alerts import Rule

    given = {name: context.params[name] for name in Rule.model_fields}
    lists = {name: list(value) or None for name, value in given.items() if isinstance(value, tuple | list)}
    return from_flags(Rule, **given | lists)


def language_codes(given: list[str] | None) -> list[str]:
    from ..schemas.alerts import language_code

    try:
        return [language_code(each) for each in given or ()]
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--language") from None
