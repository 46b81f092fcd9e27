"""The published methods, chained with `transformers` in full precision.

BERT and XLM-RoBERTa score every sentence, RoBERTa drops the subjective ones, spaCy labels the quantities of
the rest, MiniLM and BM25 find five fact-checks, and DeBERTa reads the first. If it finds the two claims the
same, the sentence takes that fact-check's rating.

It borrows claimstream's readers, sentences, index and table of ratings, and stores nothing.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import compress
from pathlib import Path

import torch

from benchmarks.scoring import EVIDENCE_COUNTED, Judged
from benchmarks.speed import detectors
from benchmarks.speed.full_precision import Encoder, Entailment
from benchmarks.speed.runs import Job, Run, age, cores, peak_bytes, timed
from benchmarks.workload import Mix, Row, as_file
from claimstream.agents.segment import Segment
from claimstream.evidence.embedded import EmbeddedIndex
from claimstream.evidence.index import EvidenceIndex
from claimstream.evidence.ratings import Ratings
from claimstream.evidence.retrieval import Retriever
from claimstream.inputs.readers import read_posts
from claimstream.schemas import Claim, Post, Topic
from claimstream.text.quantities import load_quantity_finder


class Baseline:
    def __init__(self, work: Path, index: EvidenceIndex) -> None:
        self._bert, self._xlmr, self._roberta = (detectors.load(work, name) for name in detectors.RECIPES)
        self._quantities = load_quantity_finder("q2fc")
        self._retriever = Retriever(index, Encoder())
        self._entailment = Entailment()
        self._ratings = Ratings()

    def verdicts(self, path: Path) -> list[Judged]:
        """The whole file goes through each model at once, which leaves the least padding."""
        claims = _sentences(path)
        worth = (self._bert.scores(_texts(claims)) + self._xlmr.scores(_texts(claims))) / 2
        claims = list(compress(claims, worth >= detectors.THRESHOLD))
        claims = list(compress(claims, self._roberta.scores(_texts(claims)) < detectors.THRESHOLD))
        self._quantities.find(_texts(claims))
        return list(self._verified(claims))

    def _verified(self, claims: Sequence[Claim]) -> Iterator[Judged]:
        found = self._retriever.search(_texts(claims), EVIDENCE_COUNTED, fact_checks=True)
        evidence = [[hit.entry.evidence for hit in hits] for hits in found]
        pairs = [(each[0].text, claim.text) for claim, each in zip(claims, evidence, strict=True)]
        for claim, each, reading in zip(claims, evidence, self._entailment.labels(pairs), strict=True):
            label = self._ratings.label(each[0].rating or "") if reading == "entailment" else "unverified"
            yield Judged(claim.post_id, label, tuple(fact_check.id for fact_check in each))


def _sentences(path: Path) -> list[Claim]:
    posts = [post for post in read_posts(path) if isinstance(post, Post)]
    return [output.record for output in Segment().process(posts) if output.topic == Topic.SENTENCES]


def _texts(claims: Sequence[Claim]) -> list[str]:
    return [claim.text for claim in claims]


def measure(job: Job, most_posts: int) -> Run:
    """Only the mix's first posts are timed. The planted ones among the rest follow, for their recall."""
    torch.set_num_threads(cores())
    posts = job.mix.posts[:most_posts]
    if not detectors.are_trained(job.work):
        return _first_step_alone(job, posts)
    taken = {post["id"] for post in posts}
    later = [{"id": row["id"], "text": row["text"]} for row in job.mix.planted if row["id"] not in taken]
    with closing(EmbeddedIndex(job.home / "evidence")) as index:
        baseline = Baseline(job.work, index)
        baseline.verdicts(as_file(job.folder / "first.jsonl", job.warm_up[:1]))
        start_up = age()
        baseline.verdicts(as_file(job.folder / "warm-up.jsonl", job.warm_up[1:]))
        path = as_file(job.folder / "posts.jsonl", posts)
        with timed() as spent:
            verdicts = baseline.verdicts(path)
        if later:
            verdicts += baseline.verdicts(as_file(job.folder / "later.jsonl", later))
    scored = Mix(job.mix.planted, [row for row in job.mix.chatter if row["id"] in taken])
    note = (
        f"Timed on the mix's first {len(posts):,} posts, which also give its chatter figures; its recall is "
        f"on all {len(scored.planted)} planted posts. {detectors.described(job.work)}"
    )
    return Run(len(posts), spent, start_up, peak_bytes(), scored, verdicts, note)


def _first_step_alone(job: Job, posts: Sequence[Row]) -> Run:
    """Untrained detectors cannot choose what goes on to the later steps, so those are left out."""
    networks = [detectors.untrained(name) for name in ("bert", "xlmr")]

    def score(path: Path) -> None:
        texts = _texts(_sentences(path))
        for network in networks:
            network.scores(texts)

    score(as_file(job.folder / "warm-up.jsonl", job.warm_up[:10]))
    start_up, path = age(), as_file(job.folder / "posts.jsonl", posts)
    with timed() as spent:
        score(path)
    note = (
        f"Not trained yet, so only its first step was timed: BERT and XLM-RoBERTa on the sentences of "
        f"{len(posts):,} posts. The whole baseline is slower, so the ratios to it are lower bounds."
    )
    return Run(len(posts), spent, start_up, peak_bytes(), note=note)
