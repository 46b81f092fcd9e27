"""Fits the rankings for other languages: `python -m benchmarks.matching.fit_multilingual DATA WORK`.

WORK is the folder of `benchmarks.languages`. The train posts are all in their claim's language. So the
ranking across languages is fitted on them too, but sees only the features that do not depend on that.
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.languages import ALL, OTHERS, PAIRS, id_of_claim, prepare, rows_of
from benchmarks.matching.fit_ranking import Choice, fit_softmax
from benchmarks.workload import Row
from claimstream.agents.segment import Segment
from claimstream.schemas import Claim, Post
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.verification.match_curves import MULTILINGUAL, MultilingualCurves
from claimstream.verification.multilingual_leads import MultilingualLeads, leads_across, leads_among
from claimstream.verification.ranking_features import Lead

POSTS, CHATTER_POSTS = 170, 50  # of each language
CHATTER_WEIGHT = 5.0  # most claims in a stream have no fact-check
SENTENCES = 2  # of a post, which together weigh as one
# These fact-checks have no title, date or claimant, so nothing could be learnt about those.
WITHIN = (
    "cosine",
    "best_cosine",
    "bm25",
    "of_claim",
    "of_post",
    "words",
    "rare_words",
    "word_pairs",
    "figures",
    "names",
)


def sentences_of(row: Row) -> list[Claim]:
    outputs = Segment(ALL.split(",")).process([Post(id=row["id"], text=row["text"])])
    return [each.record for each in outputs if isinstance(each.record, Claim) and each.record.lang in OTHERS]


def fit(data: Path, resources: Resources) -> MultilingualCurves:
    """Every post is also shown with its own fact-check taken away."""
    assert resources.multilingual_index
    finder = MultilingualLeads(resources.multilingual_index, resources.index, OTHERS)
    within, across, chance = [], [], random.Random(0)
    for row in (*rows_of(data, PAIRS, "train", POSTS), *rows_of(data, "chatter", "train", CHATTER_POSTS)):
        right, every = {id_of_claim(row)} if "claim" in row else set(), sentences_of(row)
        claims = chance.sample(every, min(len(every), SENTENCES))
        for claim, found in zip(claims, finder.searches(claims), strict=True):
            others = [
                each._replace(hits=[hit for hit in each.hits if hit.entry.evidence.id not in right])
                for each in found
            ]
            for searches, weight in ((found, 1.0), (others, 1.0)) if right else ((found, CHATTER_WEIGHT),):
                own = _with_only(WITHIN, leads_among(claim, searches).within)
                within.append(Choice(claim.text, own, right, weight / len(claims)))
                across.append(Choice(claim.text, leads_across(searches), right, weight / len(claims)))
    first, second = (fit_softmax([each for each in some if each.leads]) for some in (within, across))
    return MultilingualCurves(within=first, across=second)


def _with_only(names: Sequence[str], leads: Sequence[Lead]) -> list[Lead]:
    return [Lead(lead.hit, {name: lead.features[name] for name in names}) for lead in leads]


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    with Resources(load_settings(home=prepare(data, work), languages=ALL)) as opened:
        MULTILINGUAL.write_text(fit(data, opened).model_dump_json(indent=2) + "\n", "utf-8")
