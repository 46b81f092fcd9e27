"""Passages that a search by words returns for a claim, though they are not its evidence."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import tantivy

from claimstream.claims.statements import words_of
from claimstream.schemas import Evidence
from claimstream.text.words import indexed_terms, query_terms
from claimstream.verification.methods.entailment.excerpts import coverage, premise
from training.judge.pairs import Pair

_DEPTH = 12
_LEAST_COVERAGE = 0.25
_MOST_COVERAGE = 0.8  # a passage with more of the claim's words may well decide it


class Corpus:
    def __init__(self, passages: Iterable[Evidence]) -> None:
        self._passages = list({(each.title, each.text): each for each in passages}.values())
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
        builder.add_integer_field("number", stored=True)
        self._schema = builder.build()
        index = tantivy.Index(self._schema)
        writer = index.writer(num_threads=1)
        for number, each in enumerate(self._passages):
            writer.add_document(tantivy.Document(terms=indexed_terms(each), number=number))
        writer.commit()
        index.reload()
        self._searcher = index.searcher()

    def near(self, claim: str) -> Iterator[Evidence]:
        words = words_of(claim)
        terms = [tantivy.Query.term_query(self._schema, "terms", term, "freq") for term in query_terms(claim)]
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms])
        for _, address in self._searcher.search(query, _DEPTH).hits:
            found = self._passages[self._searcher.doc(address)["number"][0]]
            if _LEAST_COVERAGE <= coverage(words, premise(found)) <= _MOST_COVERAGE:
                yield found


def near_misses(pairs: Sequence[Pair], corpus: Corpus, most: int, *, same_title: bool = False) -> list[Pair]:
    """Nobody has read these, so a few do decide their claim."""
    misses = []
    for pair in {pair.claim: pair for pair in pairs}.values():
        titles = set() if same_title else {each.title for each in pair.passages if each.title}
        own = [words_of(each.text) for each in pair.passages]
        others = (
            found
            for found in corpus.near(pair.claim)
            if found.title not in titles and all(coverage(words, found.text) < 0.6 for words in own)
        )
        misses += [
            Pair(f"{pair.set}-near", pair.group, [found], pair.claim, "unverified")
            for found in islice(others, most)
        ]
    return misses
