"""ClaimReview as it is published. Any property may be one value, a list, or absent."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...files import unescape
from ...schemas import BadRecordError, Evidence
from ...text.languages import language_of
from ..ratings import UNRATED
from .fields import fact_check, language_code, link, published
from .headlines import without_a_headline_as_claim

Node = Mapping[str, Any]

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ARTICLES = ("Article", "NewsArticle", "AnalysisNewsArticle", "ReportageNewsArticle", "BlogPosting")


def nodes_in(value: Any) -> Iterator[Node]:
    """Every object in this JSON value, in document order."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield item
            pending.extend(reversed(item.values()))
        elif isinstance(item, list):
            pending.extend(reversed(item))


def is_a(node: Node, *kinds: str) -> bool:
    names = (str(name) for name in _listed(node.get("@type") or node.get("type")))
    return any(re.split("[/:#]", name)[-1] in kinds for name in names)


def reviews_in(
    value: Any, page_url: str | None = None, headlines: Sequence[str] = ()
) -> list[Evidence | BadRecordError]:
    """The fact-checks anywhere in this value; a faulty one does not take its neighbours with it."""
    nodes = list(nodes_in(value))
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str) and len(node) > 1}
    articles = [node for node in nodes if is_a(node, *_ARTICLES)]
    article = articles[0] if len(articles) == 1 else {}
    found: list[Evidence | BadRecordError] = []
    for node in nodes:
        try:
            if _is_review(node):
                check = _from_markup(_resolved(node, by_id), _resolved(article, by_id), page_url)
                own = _texts([node.get("name"), article.get("headline")])
                found.append(without_a_headline_as_claim(check, [*own, *headlines]))
            elif "claimReview" in node and not any(map(_is_review, nodes_in(node["claimReview"]))):
                reviews = _objects(node["claimReview"]) or [{}]
                found.extend(
                    without_a_headline_as_claim(_from_search_api(node, review)) for review in reviews
                )
        except BadRecordError as error:
            found.append(error)
    return found


def _is_review(node: Node) -> bool:
    return is_a(node, "ClaimReview") or node.keys() >= {"claimReviewed", "reviewRating"}


def _resolved(node: Node, by_id: Mapping[str, Node]) -> Node:
    """Under `@graph`, a property may hold only the `@id` of a node that stands elsewhere."""

    def resolve(value: Any) -> Any:
        if isinstance(value, dict) and isinstance(value.get("@id"), str):
            return {**by_id.get(value["@id"], {}), **value}
        return value

    return {name: [resolve(item) for item in _listed(value)] for name, value in node.items()}


def _from_markup(review: Node, article: Node, page_url: str | None) -> Evidence:
    claim = _first(review.get("itemReviewed"))
    rating = _first(review.get("reviewRating"))
    url = link(_text(review.get("url"))) or page_url
    # A review's author is often its writer, so a named publisher comes first.
    checkers = [review.get("publisher"), article.get("publisher")]
    checkers += [author for author in _listed(review.get("author")) if not is_a(_first(author), "Person")]
    # Numeric scales are each publisher's own, so only words count. Two ratings stay two, and decide nothing.
    words = _texts(
        [each.get("alternateName") or each.get("name") for each in _objects(review.get("reviewRating"))]
    )
    words = words or _texts(review.get("reviewRating"))
    check = fact_check(
        text=_text(review.get("claimReviewed")) or _text(claim.get("text")),
        rating=" / ".join(dict.fromkeys(words)) or UNRATED,
        title=_text([review.get("headline"), review.get("name"), article.get("headline")]),
        summary=_text(
            [rating.get("ratingExplanation"), review.get("description"), article.get("description")]
        ),
        url=url,
        publisher=_text(checkers),
        date=published(_text([review.get("datePublished"), article.get("datePublished")])),
        claimant=_text(claim.get("author")),
        claim_date=published(_text(claim.get("datePublished"))),
    )
    return _in_language(check, [each.get("inLanguage") for each in (review, article)])


def _from_search_api(claim: Node, review: Node) -> Evidence:
    """A claim of Google's Fact Check API, with one of its reviews."""
    url = link(_text(review.get("url")))
    check = fact_check(
        text=_text(claim.get("text")),
        rating=_text(review.get("textualRating")) or UNRATED,
        title=_text(review.get("title")),
        url=url,
        publisher=_text([review.get("publisher"), _first(review.get("publisher")).get("site")]),
        date=published(_text(review.get("reviewDate"))),
        claimant=_text(claim.get("claimant")),
        claim_date=published(_text(claim.get("claimDate"))),
    )
    return _in_language(check, [review.get("languageCode")])


def _in_language(check: Evidence, declared: Sequence[Any]) -> Evidence:
    """A site's template often declares one language whatever the words are."""
    tags = [_first(tag).get("alternateName", tag) for each in declared for tag in _listed(each)]
    code = next(filter(None, map(language_code, _texts(tags))), None)
    if code and language_of(check.text, code, [code]):
        return check.model_copy(update={"lang": code})
    return check


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _objects(value: Any) -> list[Node]:
    return [item for item in _listed(value) if isinstance(item, dict)]


def _first(value: Any) -> Node:
    return next(iter(_objects(value)), {})


def _texts(value: Any) -> list[str]:
    """The strings in a property, an object standing for its name. Publishers leave HTML in them."""
    texts = []
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending.extend(reversed(item))
        elif isinstance(item, dict):
            pending.append(item.get("@value") or item.get("name"))
        elif isinstance(item, str) and (text := " ".join(unescape(_TAG.sub(" ", item)).split())):
            texts.append(text)
    return texts


def _text(value: Any) -> str:
    return next(iter(_texts(value)), "")
