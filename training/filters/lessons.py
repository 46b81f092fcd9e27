"""The filters' rows: `python -m training.filters.lessons DATA ROWS`.

A row has `text`, and perhaps: a label under a task's name, for teacher and student; `known_TASK`, a score
that the student learns in place of the teacher's; `most_TASK`, a cap on it; `times`; and `test`, the name of
a set that is only scored.
"""

import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.workload import Row, as_file
from claimstream.lab.detection.shipped import claims
from claimstream.lab.detection.shipped.corpus import Corpus, phrases, sample
from claimstream.lab.detection.shipped.teaching import DEBATE_TARGETS, sentences
from training.filters.labelled import (
    RANKED_DEBATE,
    SCORED_SPEECH,
    TRAINING_SPEECHES,
    TUNING_SPEECH,
    label_of,
    labelled,
    spoken,
)
from training.matcher.posts import written

_CLAIM = 0.9
_MINOR_TWEETED_CLAIM = 0.5
_LOADED_CLAIM = 0.5  # abuse around a claim is subjective, but never the pure opinion that the cascade drops
_BABE_TARGETS = {0: 0.0, 2: 1.0}  # its middle label is "somewhat factual but also opinionated"
_PROSE = ("factcheck_bench", "wice", "quantemp", "covid_fact")


def plain(texts: Iterable[str], **fields: object) -> list[Row]:
    return [{"text": text, **fields} for text in texts]


def in_sequence(rows: list[Row], every: list[Row]) -> Iterator[Row]:
    """ClaimBuster numbers a debate's sentences in order."""
    texts = {int(row["id"]): row["text"] for row in every}
    return (row | {"previous": texts.get(int(row["id"]) - 1)} for row in rows)


def debates(corpus: Corpus, data: Path) -> list[Row]:
    ranked = {
        each
        for row in spoken(data, RANKED_DEBATE)
        if len(row["text"].split()) > 4
        for each in phrases(row["text"])
    }
    finer = {row["id"]: row["label"] for row in corpus.rows("detect/claimbuster_3way/train")}
    rows = in_sequence(corpus.training("ct24_checkworthy"), corpus.rows("detect/ct24_checkworthy/train"))
    return [
        {"text": row["text"], "previous": row["previous"], "checkworthy": DEBATE_TARGETS[finer[row["id"]]]}
        for row in rows
        if not phrases(row["text"]) & ranked
    ]


def model_labelled(corpus: Corpus, data: Path) -> list[Row]:
    rows = [row for name in TRAINING_SPEECHES for row in labelled(data, name)]
    tweets = corpus.chatter(captions=False)[:1_100] + corpus.texts("inputs/chatter/news_tweets")[-250:]
    rows += [{"text": text, "label": label_of(text)} for text in dict.fromkeys(sentences(tweets))]
    return [
        {
            "text": row["text"],
            "previous": row.get("previous"),
            "checkworthy": DEBATE_TARGETS[row["label"]],
            "times": 2,
        }
        for row in rows
        if row["label"] is not None
    ]


def labelled_among(texts: Iterable[str], task: str) -> list[Row]:
    targets = DEBATE_TARGETS if task == "checkworthy" else {0: 0.05, 1: 0.9}
    labels = {text: label_of(text, task) for text in texts}
    return [{"text": text, task: targets[label]} for text, label in labels.items() if label is not None]


def covid_tweets(corpus: Corpus) -> list[Row]:
    worthy = {row["id"] for row in corpus.training("ct22_checkworthy_tweets") if row["label"]}
    return [
        {
            "text": row["text"],
            "checkworthy": 1.0 if row["id"] in worthy else _MINOR_TWEETED_CLAIM * row["label"],
        }
        for row in corpus.training("ct22_claim_tweets")
    ]


def news(corpus: Corpus) -> list[Row]:
    """BABE draws the line elsewhere than CheckThat! does, so it counts for less."""
    babe = sample(corpus.training("babe_opinion_3way"), 2_400)
    return [
        *(
            {"text": row["text"], "subjectivity": row["label"], "times": 4}
            for row in corpus.rows("detect/ct24_subjectivity/train")
        ),
        *(
            {"text": row["text"], "subjectivity": _BABE_TARGETS[row["label"]]}
            for row in babe[:1_200]
            if row["label"] != 1
        ),
        *plain((row["text"] for row in babe), times=2),
    ]


def by_rule(corpus: Corpus) -> list[Row]:
    """Short and loaded claims, which debates lack, and matters of taste in the same shape."""
    short, many = claims.short_claims(corpus), claims.plain_claims(corpus, 6_000)
    claim = {"known_checkworthy": _CLAIM, "most_subjectivity": _LOADED_CLAIM}
    return [
        *plain(many[::8], checkworthy=_CLAIM),
        *plain(many + short + claims.generic_claims(900) + claims.generic_facts(600), **claim),
        *plain(claims.loaded(sample(short, 900) + many[::3]), **claim),
        *plain(claims.generic_opinions(corpus, 1_600), known_checkworthy=0.0, known_subjectivity=0.99),
    ]


def unlabelled(corpus: Corpus) -> list[Row]:
    """Some thousands of them were model-labelled, and come again with their labels."""
    posts = [
        *corpus.chatter(captions=False),
        *sample(corpus.chatter(captions=True), 7_000),
        *(row["text"] for name in ("ct22_claim_tweets", "scitweets", "ecd") for row in corpus.training(name)),
        *corpus.texts("inputs/chatter/news_tweets")[:3_000],
        *(
            text
            for name in ("rumoureval", "emergent", "fact_gpt", "tsd_ct", "post_claims", "speeches")
            for text in corpus.texts(f"pairs/{name}/train")
        ),
        *(row["text"] for row in written("written-*.jsonl")),
        *sample(corpus.checked_claims("politifact"), 5_000),
    ]
    prose = sentences([row["evidence"] for name in _PROSE for row in corpus.rows(f"pairs/{name}/train")])
    chosen = sample([text for text in dict.fromkeys(prose) if 50 < len(text) < 280], 22_000)
    others = [
        row["text"] for name in ("babe_opinion_3way", "ct24_checkworthy") for row in corpus.training(name)
    ]
    return [
        *plain(dict.fromkeys(sentences(posts) + chosen)),
        *labelled_among(sentences(posts[1_100:]) + corpus.texts("pairs/speeches/train"), "checkworthy"),
        *labelled_among(sentences(posts) + prose + others, "subjectivity"),
    ]


def scored(corpus: Corpus, data: Path) -> Iterator[Row]:
    for name in (TUNING_SPEECH, SCORED_SPEECH):
        yield from (row | {"test": name, "label": int(row["label"] == 2)} for row in labelled(data, name))
    for name in ("ct24_checkworthy", "ct24_subjectivity"):
        for part in ("dev", "devtest"):
            yield from (row | {"test": f"{name}/{part}"} for row in corpus.rows(f"detect/{name}/{part}"))


def english(corpus: Corpus, data: Path) -> list[Row]:
    taught = [*debates(corpus, data), *model_labelled(corpus, data), *covid_tweets(corpus), *news(corpus)]
    taught += plain(sample(corpus.chatter(captions=True), 600), checkworthy=0.0)
    tests = list(scored(corpus, data))
    kept_back = {row["text"] for row in tests}
    return [
        row for row in (*taught, *by_rule(corpus), *unlabelled(corpus)) if row["text"] not in kept_back
    ] + tests


def multilingual(corpus: Corpus, in_english: list[Row]) -> list[Row]:
    """Four of the languages have no labels. They learn from the others, and from their own checked claims."""
    tweets, posts = (
        corpus.rows(f"languages/{name}/train") for name in ("checkworthy", "post_claims_multilingual")
    )
    checked = list({row["claim"]: row["lang"] for row in posts}.items())
    by_lang = [(row["text"], row["lang"]) for row in tweets + posts + corpus.rows("languages/chatter/train")]
    pieces = [piece for text, lang in by_lang for piece in sentences([text], lang)[:8] if piece != text]
    chance = random.Random(0)
    return [
        *({"text": row["text"], "checkworthy": row["label"]} for row in tweets),
        *(
            {"text": row["text"], "subjectivity": row["label"]}
            for row in corpus.rows("languages/subjectivity/train")
        ),
        *(
            row | {"previous": None, "times": 1}
            for row in in_english
            if not row.get("test")
            and ("subjectivity" in row or ("checkworthy" in row and chance.random() < 0.25))
        ),
        *plain((text for text, lang in checked[::3] if lang not in ("es", "ar")), checkworthy=_CLAIM),
        *plain((text for text, _ in checked), known_checkworthy=_CLAIM, most_subjectivity=_LOADED_CLAIM),
        *plain(corpus.texts("languages/chatter/train")),
        *labelled_among(pieces + corpus.texts("languages/chatter/train"), "checkworthy"),
        *plain(sample(list(dict.fromkeys(pieces)), 36_000)),
        *(
            row | {"test": f"{name}/{row['lang']}"}
            for name in ("checkworthy", "subjectivity")
            for row in corpus.rows(f"languages/{name}/dev")
        ),
    ]


def main(data: Path, folder: Path) -> None:
    corpus = Corpus(data)
    folder.mkdir(parents=True, exist_ok=True)
    rows = english(corpus, data)
    for name, each in (("english", rows), ("multilingual", multilingual(corpus, rows))):
        as_file(folder / f"{name}.jsonl", each)
        print(name, len(each), "rows")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
