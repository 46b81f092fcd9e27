"""The filters' rows: `python -m training.filters.lessons DATA ROWS`.

A row has `text`, and a score under the name of one task or of both. The numbers of rows are what one
processor core learns in under half an hour.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from benchmarks.workload import Row, as_file
from claimstream.lab.detection.shipped import claims
from claimstream.lab.detection.shipped.corpus import Corpus, phrases, sample
from claimstream.lab.detection.shipped.teaching import DEBATE_TARGETS, debate_lessons, sentences
from training.filters.labelled import RANKED_DEBATE, TRAINING_SPEECHES, label_of, spoken

_CLAIM = 0.9
_LOADED_CLAIM = 0.5  # abuse around a claim is subjective, but never the pure opinion that the cascade drops
_BABE_TARGETS = {0: 0.0, 1: 0.55, 2: 1.0}  # its middle label is "somewhat factual but also opinionated"
_TWEETS = {"es": 5_500, "ar": 4_000, "nl": 1_000}
_COMPARED = 1_000  # dev rows of a language, at most, that the baseline scores


def plain(texts: Iterable[str], **scores: float) -> list[Row]:
    return [{"text": text, **scores} for text in texts]


def model_labelled(texts: Iterable[str], task: str) -> list[Row]:
    targets = DEBATE_TARGETS if task == "checkworthy" else {0: 0.05, 1: 0.9}
    labels = {text: label_of(text, task) for text in texts}
    return [{"text": text, task: targets[label]} for text, label in labels.items() if label is not None]


def debates(corpus: Corpus, data: Path) -> list[Row]:
    """Less the debate that the ranking is scored on, and some sentences with no fact, which are soon learnt."""
    ranked = {
        each
        for row in spoken(data, RANKED_DEBATE)
        if len(row["text"].split()) > 4
        for each in phrases(row["text"])
    }
    rows = [
        {"text": text, "checkworthy": target}
        for text, target in debate_lessons(corpus)
        if not phrases(text) & ranked
    ]
    return [row for number, row in enumerate(rows) if row["checkworthy"] or number % 5]


def newer_sentences(corpus: Corpus, data: Path) -> list[Row]:
    said = [row["text"] for name in TRAINING_SPEECHES for row in spoken(data, name)]
    said += corpus.texts("pairs/speeches/train")
    tweets = corpus.chatter(captions=False)[:4_000] + corpus.texts("inputs/chatter/news_tweets")[-250:]
    tweets += [
        text for name in ("rumoureval", "tsd_ct", "fact_gpt") for text in corpus.texts(f"pairs/{name}/train")
    ]
    tweets += [row["text"] for row in corpus.training("ct22_claim_tweets")]
    return model_labelled(said, "checkworthy") * 2 + model_labelled(sentences(tweets), "checkworthy")


def opinions(corpus: Corpus) -> list[Row]:
    """BABE draws the line elsewhere than CheckThat! does, so its labels count for less than the model's."""
    babe = {row["text"]: _BABE_TARGETS[row["label"]] for row in corpus.training("babe_opinion_3way")}
    prose = [
        row["evidence"]
        for name in ("factcheck_bench", "wice", "quantemp")
        for row in corpus.rows(f"pairs/{name}/train")
    ]
    others = sentences(prose + corpus.chatter(captions=False)[4_000:5_000]) + [
        row["text"] for row in corpus.training("ct24_checkworthy")
    ]
    rows = model_labelled([*babe, *others], "subjectivity")
    rows = [
        row | {"subjectivity": 0.7 * row["subjectivity"] + 0.3 * babe.get(row["text"], row["subjectivity"])}
        for row in rows
    ]
    news = [
        {"text": row["text"], "subjectivity": row["label"]}
        for row in corpus.rows("detect/ct24_subjectivity/train")
    ]
    return rows * 2 + news * 4


def by_rule(corpus: Corpus) -> list[Row]:
    """Short and loaded claims, which debates lack, and matters of taste in the same shape."""
    short, many = claims.short_claims(corpus), claims.plain_claims(corpus, 2_200)
    generic = claims.generic_claims(450) + claims.generic_facts(400)
    return [
        *plain(many + sample(short, 1_300) + generic, checkworthy=_CLAIM, subjectivity=0.15),
        *plain(claims.loaded(sample(short, 400) + many[::4]), checkworthy=_CLAIM, subjectivity=_LOADED_CLAIM),
        *plain(claims.generic_opinions(corpus, 900), checkworthy=0.0, subjectivity=1.0),
        *plain(sample(corpus.chatter(captions=True), 1_500), checkworthy=0.0),
    ]


def multilingual(corpus: Corpus, english: list[Row]) -> list[Row]:
    """Four of the languages have no public labels. They learn from the others, and from the model's."""
    tweets, posts, chatter = (
        corpus.rows(f"languages/{name}/train")
        for name in ("checkworthy", "post_claims_multilingual", "chatter")
    )
    chosen = [
        row
        for lang, count in _TWEETS.items()
        for row in sample([row for row in tweets if row["lang"] == lang], count)
    ]
    chosen += [row for row in chosen if row["lang"] == "nl"]
    checked = [row["claim"] for row in posts if row["lang"] not in _TWEETS]
    news = sample(corpus.rows("languages/subjectivity/train"), 2_400)
    return [
        *({"text": row["text"], "lang": row["lang"], "checkworthy": row["label"]} for row in chosen),
        *({"text": row["text"], "subjectivity": row["label"]} for row in news),
        *model_labelled(
            (text for row in posts + chatter for text in sentences([row["text"]], row["lang"])), "checkworthy"
        ),
        *plain(sample(checked, 700), checkworthy=_CLAIM, subjectivity=0.15),
        *sample(english, 2_000),
    ]


def main(data: Path, folder: Path) -> None:
    corpus = Corpus(data)
    folder.mkdir(parents=True, exist_ok=True)
    english = [*debates(corpus, data), *newer_sentences(corpus, data), *opinions(corpus), *by_rule(corpus)]
    dev = corpus.rows("languages/checkworthy/dev")
    compared = [
        row for lang in _TWEETS for row in sample([row for row in dev if row["lang"] == lang], _COMPARED)
    ]
    for name, rows in (
        ("heads", english),
        ("multilingual_heads", multilingual(corpus, english)),
        ("compared", compared),
    ):
        as_file(folder / f"{name}.jsonl", rows)
        print(name, len(rows), "rows")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
