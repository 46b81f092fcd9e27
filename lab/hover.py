"""The `hover` task: claims, or HotpotQA's questions, that need several articles."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..schemas import BadRecordError, SetupError
from ..streams.resources import Resources
from ..streams.settings import Settings
from ..verification.finding import Case
from ..verification.methods.entailment.excerpts import joint_premise
from ..verification.methods.entailment.premises import document_of
from ..verification.methods.multi_hop.documents import Sentence, sentence_spans
from ..verification.methods.multi_hop.search import ChainSearch, hops_of
from .cases import cases_of
from .examples import Example
from .hover_scores import Fact, as_facts, exact_match, fact_f1, has_every_article, normal
from .metrics import Figure, accuracy, label_figures, mean_figure
from .task import Prediction, Predictor, Task

_METHODS = ("default", "multi-hop", "one-hop")
_LABELS = {"supported": "supported", "not_supported": "not_supported", "refuted": "not_supported"}
_TOP = 5
_LEAST_ENTAILMENT = 0.05  # and more than contradiction: over a chain, the model often says neutral


class Answer(NamedTuple):
    label: str | None  # a question has none
    titles: set[str]
    facts: list[Fact]
    hops: int


class Hover(Task):
    """HoVer has no `unverified`: a claim that its chain does not bear out is `not_supported`."""

    batch_size = 8

    @contextmanager
    def predictor(self, method: str, settings: Settings) -> Iterator[Predictor]:
        if method not in _METHODS:
            raise SetupError(f"There is no hover method {method!r}. Choose from {', '.join(_METHODS)}.")
        with Resources(settings) as resources:
            yield lambda examples: [
                _prediction(case, resources, method) for case in cases_of(examples, resources)
            ]

    def answer(self, example: Example) -> Answer:
        fields = example.fields
        facts, titles = fields.get("supporting_facts") or [], fields.get("supporting_titles") or []
        if not isinstance(facts, list) or not all(map(_is_a_fact, facts)):
            raise BadRecordError('its "supporting_facts" must be a list of [title, sentence number]')
        if not isinstance(titles, list) or not all(isinstance(title, str) for title in titles):
            raise BadRecordError('its "supporting_titles" must be a list of titles')
        if not facts and not titles:
            raise BadRecordError('it needs "supporting_facts" or "supporting_titles"')
        label = None
        if fields.get("label") is not None and not (label := _LABELS.get(str(fields["label"]).lower())):
            raise BadRecordError("its label must be supported or not_supported")
        articles = {normal(title) for title in (*titles, *(title for title, _ in facts))}
        hops = fields.get("num_hops")
        return Answer(label, articles, as_facts(facts), hops if isinstance(hops, int) else len(articles))

    def figures(self, answers: Sequence[Any], predictions: Sequence[Prediction]) -> list[Figure]:
        """Each is over the rows that have what it needs."""
        rows = list(zip(answers, predictions, strict=True))
        with_facts = [(a, p, as_facts(p["supporting_facts"])) for a, p in rows if a.facts]
        scores = {
            "hover_score": [
                a.label == p["label"] and has_every_article(a.facts, facts, a.hops)
                for a, p, facts in with_facts
                if a.label
            ],
            "fact_exact_match": [exact_match(a.facts, facts) for a, _, facts in with_facts],
            "fact_f1": [fact_f1(a.facts, facts) for a, _, facts in with_facts],
            "all_articles_in_top_5": [a.titles <= set(map(normal, p["titles"])) for a, p in rows],
        }
        figures = [mean_figure(name, values) for name, values in scores.items() if values]
        if labels := [(a.label, p["label"]) for a, p in rows if a.label]:
            right, given = zip(*labels, strict=True)
            figures += label_figures(right, given, {"accuracy": accuracy})
        return figures


def submission(predictions: Iterable[Prediction]) -> dict[str, Any]:
    """What HoVer's scoring code reads: one object, by the claims' ids."""
    return {
        row["id"]: {"predicted_label": row["label"].upper(), "predicted_sp": row["supporting_facts"]}
        for row in predictions
    }


def _is_a_fact(fact: Any) -> bool:
    return isinstance(fact, list) and [type(part) for part in fact] == [str, int]


def _prediction(case: Case, resources: Resources, method: str) -> Prediction:
    text = case.claim.text
    search = ChainSearch(case, text, resources)
    chain = search.at_once() if method == "one-hop" else search.follow(fewest=2)
    score = 0.0
    if chain and not text.rstrip().endswith("?"):
        [inference] = resources.entailment.infer([(joint_premise([link.passage for link in chain]), text)])
        score = inference.entailment / (
            inference.entailment + max(inference.contradiction, _LEAST_ENTAILMENT)
        )
    documents = [*(link.document for link in chain), *search.runners_up()]
    facts = [
        (link.document.first.title, _number(sentence, case, resources))
        for link in chain
        for sentence in link.sentences
    ]
    return {
        "label": "supported" if score > 0.5 else "not_supported",
        "score": round(score, 3),
        "supporting_facts": [list(fact) for fact in dict.fromkeys(facts)],
        "titles": list(dict.fromkeys(document.first.title for document in documents))[:_TOP],
        "chain": [hop.model_dump() for hop in hops_of(chain, text)],
    }


def _number(sentence: Sentence, case: Case, resources: Resources) -> int:
    """Counted from 0, through all the passages of its article."""
    passage = sentence.entry.evidence
    entries = resources.index.with_ids([passage.id]) if case.brought is None else case.brought
    places = [
        (entry.key, start)
        for entry in entries
        if document_of(entry.evidence) == document_of(passage)
        for start, _ in sentence_spans(entry.evidence)
    ]
    return sum(place <= sentence.place for place in places) - 1
