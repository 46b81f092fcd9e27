"""How verdicts, evidence and dropped sentences look in a terminal."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from ..evidence.sites import link_host
from ..schemas import Evidence, Label, Receipt, Verdict
from ..schemas.posts import PART_NAMES
from ..text.bidi import RIGHT_TO_LEFT
from ..text.languages import ENGLISH
from ..text.languages.display import is_multilingual, name_of
from .terminal import safe

COLOURS: dict[Label, str] = {
    "refuted": "red",
    "supported": "green",
    "disputed": "yellow",
    "unverified": "blue",
}
_MAX_WIDTH = 110
_EXCERPT_CHARS = 320


def show_verdict(console: Console, verdict: Verdict, *, in_full: bool = False) -> None:
    """The claim, the reason and the deciding evidence; `in_full`, the figures and all the evidence too."""
    label = verdict.review.verdict if verdict.review else verdict.verdict
    block = _Block(console, Text("▌ ", COLOURS[label]))
    block.add(Text.assemble((label.upper(), f"bold {COLOURS[label]}"), "  ", _heading(verdict)))
    block.add(Text(safe(verdict.text), "bold"))
    if names_languages := is_multilingual(verdict):
        block.field("Language", Text(safe(name_of(verdict.lang))))
    if verdict.resolved:
        block.field("Read as", Text(safe(verdict.resolved)))
    if verdict.review:
        block.field("Review", Text(safe(verdict.review.note or "No note.")))
    if verdict.history:
        earlier = verdict.history[-1]
        block.field("Was", Text(f"{earlier.verdict} ({'reviewed' if earlier.review else 'automatic'})"))
    block.field("Why", Text(safe(verdict.explanation)))
    if in_full and verdict.quantities:
        figures = ", ".join(f"{quantity.text} ({quantity.kind})" for quantity in verdict.quantities)
        block.field("Figures", Text(safe(figures)))
    for name, line in _workings(verdict, in_full=in_full):
        block.field(name, Text(safe(line)))
    deciding = _deciding(verdict)
    for position, evidence in enumerate(verdict.evidence if in_full else verdict.evidence[: deciding or 1]):
        name = "Evidence" if position < deciding else "Related" if position else "Closest"
        _add_evidence(block, name, evidence, in_full=in_full, names_language=names_languages)
    if verdict.url:
        block.field("Post", Text(safe(verdict.url), "dim"), wrap=False)
    block.print()


def _deciding(verdict: Verdict) -> int:
    """How many pieces of evidence, from the first, the verdict rests on."""
    if verdict.verdict == "unverified" or verdict.method in ("review", "feedback"):
        return 0
    if verdict.method == "multi-hop":
        return len(verdict.chain)
    return 2 if verdict.verdict == "disputed" and verdict.method != "fact-check" else 1


def show_evidence(console: Console, evidence: Evidence, heading: str) -> None:
    block = _Block(console, Text("▌ ", "dim"))
    block.add(Text.assemble((safe(evidence.id), "bold"), "  ", (safe(heading), "dim")))
    name = "Checked" if evidence.is_fact_check else "Text"
    _add_evidence(block, name, evidence, in_full=True, names_language=evidence.lang != ENGLISH)
    block.print()


def show_dropped(console: Console, receipt: Receipt) -> None:
    why = f"{receipt.stage}: {receipt.reason}"
    if receipt.score is not None and receipt.threshold is not None:
        why += f", {receipt.score:.2f} against {receipt.threshold:.2f}"
    text = safe(receipt.text) or f"(post {safe(receipt.post_id)})"
    console.print(Text(f"· {text}  [{safe(why)}]", "dim"), soft_wrap=True)


def _heading(verdict: Verdict) -> Text:
    when = None
    if verdict.offset is not None:
        when = _clock(verdict.offset)
    elif verdict.posted_at:
        has_time = verdict.posted_at.hour or verdict.posted_at.minute
        when = verdict.posted_at.strftime("%Y-%m-%d %H:%M UTC" if has_time else "%Y-%m-%d")
    who = verdict.speaker or verdict.author
    if verdict.part:
        who = f"{who or 'unknown'} ({PART_NAMES[verdict.part]})"
    if verdict.review:
        how = f"reviewed by {verdict.review.reviewer}"
    elif verdict.verdict == "unverified":
        how = "automatic"
    else:
        confidence = min(verdict.confidence, 0.99)  # rounding must not turn a model's guess into certainty
        how = f"automatic, by {verdict.method}, confidence {confidence:.2f}"
    origin = " · ".join(safe(part) for part in (who, when) if part)
    return Text.assemble(origin and f"{origin}  ", (f"({safe(how)})", "dim"))


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute:02}:{second:02}"


def _add_evidence(
    block: "_Block", name: str, evidence: Evidence, *, in_full: bool, names_language: bool
) -> None:
    text = safe(evidence.text)
    if not in_full and len(text) > _EXCERPT_CHARS:
        text = text[:_EXCERPT_CHARS].rsplit(" ", 1)[0] + " …"
    quoted = Text("“" + text.strip('"“”') + "”", "italic")
    language = f"in {safe(name_of(evidence.lang))}" if names_language and evidence.lang else ""
    lead = Text(language and f"Text {language}:")
    if evidence.is_fact_check:
        # The rating comes first: the quoted claim is often the falsehood itself.
        claimant = f", said by {safe(evidence.claimant)}" if evidence.claimant else ""
        rating = (safe(evidence.rating), "bold")
        lead = Text.assemble("Rated ", rating, claimant, language and f", {language}", ":")
    if lead and RIGHT_TO_LEFT.search(text):  # terminals have no isolates, so it gets a line to itself
        block.field(name, lead)
        block.field("", quoted)
    else:
        block.field(name, Text(" ").join(filter(None, (lead, quoted))))
    if in_full and evidence.summary:
        block.field("", Text(safe(evidence.summary)))
    # A publisher's name is whatever it calls itself, so the link's host stands first.
    parts = (link_host(evidence.url), evidence.publisher, evidence.title, evidence.location, evidence.date)
    source = " · ".join(safe(part) for part in dict.fromkeys(parts) if part)
    block.field("", Text(source or safe(evidence.id), "dim"))
    if evidence.url:
        block.field("", Text(safe(evidence.url), "dim underline"), wrap=False)


class _Block:
    """Lines behind a coloured bar. Links, and all lines sent to a file, stay whole for clicking and grep."""

    _NAME_WIDTH = 10

    def __init__(self, console: Console, bar: Text) -> None:
        self._console = console
        self._bar = bar
        self._lines: list[Text] = []

    def add(self, text: Text) -> None:
        self._lines.extend(self._wrapped(text, indent=0))

    def field(self, name: str, text: Text, *, wrap: bool = True) -> None:
        for line in self._wrapped(text, self._NAME_WIDTH) if wrap else [text]:
            self._lines.append(Text.assemble((name.ljust(self._NAME_WIDTH), "dim"), line))
            name = ""

    def print(self) -> None:
        lines = (Text.assemble(self._bar, line, "\n") for line in self._lines)
        self._console.print(Text().join(lines), soft_wrap=True)

    def _wrapped(self, text: Text, indent: int) -> list[Text]:
        if not self._console.is_terminal:
            return [text]
        width = min(self._console.width, _MAX_WIDTH) - len(self._bar) - indent
        return list(text.wrap(self._console, max(width, 20)))


def _workings(verdict: Verdict, *, in_full: bool) -> Iterator[tuple[str, str]]:
    """The claim diff, sum, questions and chain of the method that decided, or `in_full` of all that tried."""
    if in_full and verdict.matches:
        for comparison in verdict.matches[0].diff:
            yield "Agrees" if comparison.agrees else "Differs", f"{comparison.aspect}: {comparison.detail}"
    if in_full and (calculation := verdict.calculation):  # the explanation has the short form
        for cell in calculation.cells:
            yield "Cell", f"{cell.series}, {cell.place}, {cell.period}: {cell.value:,.12g} {cell.unit or ''}"
        yield "Sum", calculation.working
    if in_full or verdict.method == "q2fc":
        for question in verdict.questions:
            yield "Question", f"{question.question} The claim says {question.quantity}."
            source = f" ({question.source})" if question.source else ""
            yield "Answer", f"{question.answer or 'None'}{source}: {question.note or question.outcome}"
    if in_full or verdict.method == "multi-hop":
        for number, hop in enumerate(verdict.chain, 1):
            named_by = f", named in {hop.named_by}" if hop.named_by else ""
            yield f"Step {number}", f"{hop.title or hop.evidence_id}{named_by}"
