"""`claimstream evidence`: add, fetch, checkers, list, search, remove and reindex."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import EXIT_COULD_NOT_RUN, EXIT_REJECTED, Home, Json
from .terminal import console, counted, note, print_json, safe

if TYPE_CHECKING:
    from ..evidence.index import EvidenceIndex
    from ..evidence.retrieval import Hit
    from ..streams.resources import Resources

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
_EMPTY = "There is no evidence yet. Add some with: claimstream evidence add PATH"


@app.callback()
def _group(home: Home = None) -> None:
    """Add, fetch, list, search and remove passages, fact-checks and statistics."""


def _resources(home: Path | None) -> "Resources":
    from ..streams.resources import Resources
    from ..streams.settings import load_settings

    return Resources(load_settings(home=home))


@contextmanager
def _changing(home: Path | None) -> Iterator["Resources"]:
    from .rechecking import recheck_and_report
    from .reindexing import index_for_languages

    with _resources(home) as resources:
        before = resources.index.revision()
        yield resources
        if resources.index.revision() != before:
            index_for_languages(resources)
            recheck_and_report(resources)


@app.command()
def add(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            readable=False,  # one unreadable path must not stop the others
            help="PDF, Word, Excel, ODS, CSV, JSON, ClaimReview, text, Markdown, HTML or a Wikipedia dump; "
            "a folder or ZIP; or - for stdin.",
        ),
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The collection's name. Default: the path.")
    ] = None,
    place: Annotated[
        str | None,
        typer.Option("--place", metavar="PLACE", help="What a table is about, if it does not say."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column",
            metavar="FIELD=HEADING",
            help='Which column holds a field, as in "claim=What they said". Fields: claim, rating, text, '
            "title, url, date, publisher, claimant, claim_date, summary, id. Repeat it for each.",
        ),
    ] = None,
    introductions: Annotated[
        bool, typer.Option("--introductions", help="Take only the opening of each Wikipedia article.")
    ] = False,
    words_only: Annotated[
        bool | None,
        typer.Option(
            "--words-only/--encode",
            help="Index passages by their words alone, which is far quicker, or by their meaning too. "
            "Default: by words alone for Wikipedia dumps.",
        ),
    ] = None,
    home: Home = None,
) -> None:
    """Import passages, fact-checks and statistics. Importing twice adds nothing."""
    from ..evidence.importers import Choices
    from ..evidence.importers.columns import parse_columns
    from .importing import import_paths

    choices = Choices(place and safe(place), introductions, words_only, parse_columns(columns or []))
    with _changing(home) as resources:
        code = import_paths(resources, paths, name and safe(name), choices)
    raise typer.Exit(code)


@app.command()
def fetch(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="claim-review, fact-checkers, world-bank, wikipedia, simple-wikipedia, or World Bank "
            "indicators such as SP.POP.TOTL. Default: refresh what was fetched before, or else fetch the "
            "first three.",
        ),
    ] = None,
    home: Home = None,
) -> None:
    """Download or refresh public fact-checks, World Bank indicators or Wikipedia's introductions."""
    from .fetching import fetch_and_report

    with _changing(home) as resources:
        code = fetch_and_report(resources, sources or [])
    raise typer.Exit(code)


@app.command()
def checkers(as_json: Json = False, home: Home = None) -> None:
    """Show the recognised fact-checkers: those whose fetched checks may decide a verdict."""
    from ..evidence.trust import fact_checkers
    from ..streams.settings import load_settings

    for site, checker in sorted(fact_checkers(load_settings(home=home)).items()):
        if as_json:
            print_json({"site": site} | checker.model_dump(mode="json"))
        else:
            languages = ",".join(checker.languages)
            typer.echo(safe(f"{site:<34} {languages:<9} {checker.name:<33} {checker.feed or ''}".rstrip()))
    note("To add or remove one, use [fact_checkers] in claimstream.toml.")


@app.command("list")
def list_collections(as_json: Json = False, home: Home = None) -> None:
    """Show each collection and its size."""
    with _resources(home) as resources:
        collections = resources.index.collections()
    if not collections:
        note(_EMPTY)
    elif not as_json:
        typer.echo(f"{'Passages':>9}  {'Fact-checks':>11}  {'Series':>6}  Collection")
    for each in collections:
        if as_json:
            print_json(asdict(each))
        else:
            typer.echo(f"{each.passages:>9,}  {each.fact_checks:>11,}  {each.series:>6,}  {safe(each.name)}")


@app.command()
def search(
    query: Annotated[str, typer.Argument(metavar="TEXT", help="Words, or a whole claim, in quotes.")],
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=100, help="How many to show.")] = 5,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Find the nearest series, passages and fact-checks, by words and by meaning."""
    from ..evidence.statistics.search import search_series
    from ..files import safe_text
    from .display import show_evidence

    if not (query := safe_text(query).strip()):
        raise typer.BadParameter("it is empty", param_hint="TEXT")
    with _resources(home) as resources:
        if not (collections := resources.index.collections()):
            note(_EMPTY)
            return
        kinds = (True, False) if any(each.passages or each.fact_checks for each in collections) else ()
        found = [_nearest(resources, query, limit, fact_checks=kind) for kind in kinds]
        series = search_series(resources.index.series, query, (limit + 1) // 2 if kinds else limit)
    if not kinds and not series:
        note("No series has any of those words in its name.")
    for evidence, heading in series:
        if as_json:
            scores = {"collection": heading.collection, "cosine": None, "bm25": None}
            print_json(evidence.model_dump(mode="json") | scores)
        else:
            show_evidence(console(), evidence, f"series, in {Path(heading.collection).name}")
    # Each kind is ranked among its own, so only closeness in meaning can tell between them.
    for _ in range(min(limit - len(series), sum(map(len, found)))):
        hit = max(filter(None, found), key=lambda hits: hits[0].cosine).pop(0)
        evidence, collection = hit.entry.evidence, hit.entry.collection
        if as_json:
            near = {"collection": collection, "cosine": round(hit.cosine, 4), "bm25": round(hit.bm25, 4)}
            print_json(evidence.model_dump(mode="json") | near)
        else:
            show_evidence(console(), evidence, f"similarity {hit.cosine:.2f}, in {Path(collection).name}")


@app.command()
def remove(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="A collection's name or path, or a piece of evidence's id."),
    ],
    home: Home = None,
) -> None:
    """Remove collections, documents or series. Stored verdicts keep the evidence that they cite."""
    with _changing(home) as resources:
        removed = [_remove(resources.index, name) for name in names]
    if not all(removed):
        raise typer.Exit(EXIT_REJECTED if any(removed) else EXIT_COULD_NOT_RUN)


@app.command()
def reindex(home: Home = None) -> None:
    """Encode the evidence again, after the encoder setting has changed. If it is stopped, it resumes."""
    from .reindexing import reindex_and_report

    with _resources(home) as resources:
        if not reindex_and_report(resources):
            note(f"Nothing to encode: the evidence suits {safe(resources.encoder.name)}.")


def _nearest(resources: "Resources", query: str, limit: int, *, fact_checks: bool) -> list["Hit"]:
    from ..text.languages import ENGLISH, language_of
    from .reindexing import index_for_languages

    if not (fact_checks and (index := resources.multilingual_index)):
        return resources.retriever.search([query], limit, fact_checks=fact_checks)[0]
    index_for_languages(resources)
    lang = language_of(query, None, resources.settings.language_codes) or ENGLISH
    return index.search([(query, lang)], index.encoder.encode([query]), max(limit, 20))[0][:limit]


def _remove(index: "EvidenceIndex", name: str) -> bool:
    from ..evidence.adding import collection_name
    from ..files import safe_text

    known = [each.name for each in index.collections()]
    collections = [each for each in (name, collection_name(Path(name))) if each in known][:1]
    collections = collections or [each for each in known if Path(each).name == name]
    entries = [] if collections else index.with_ids([safe_text(name)])
    series = [] if collections else [each for each in index.series.headings() if each.id == name]
    holders = collections or sorted(
        {each.collection for each in entries} | {each.collection for each in series}
    )
    if not holders:
        note(f"Error: no collection or id is called {safe(name)}. See: claimstream evidence list")
        return False
    if len(holders) > 1:
        note(f"Error: {safe(name)} could be in any of these, so it stays: {safe(', '.join(holders))}")
        return False
    if collections:
        count = index.remove_collection(holders[0])
    else:
        count = index.remove([each.key for each in entries]) + index.series.remove(
            [each.key for each in series]
        )
    note(f"Removed {counted(count, 'item')} of {safe(holders[0])}.")
    return True
