"""The filters share one pass over a sentence."""

import numpy as np
import pytest

from claimstream.agents.filtering import Cut
from claimstream.agents.subjectivity import Subjectivity
from claimstream.models.detection import load_detector
from claimstream.models.encoder import Encoder
from claimstream.models.heads import bundled_heads
from claimstream.models.runtime import OnnxTextModel
from claimstream.schemas import Claim, Topic
from tests.support.monitors import monitor_with

TEXTS = ["The harbour tunnel closed for repairs in March.", "what a lovely quiet evening by the harbour"]


def test_both_scores_and_the_vector_take_one_pass(monkeypatch):
    read, run = [], OnnxTextModel.run
    monkeypatch.setattr(OnnxTextModel, "run", lambda model, texts: read.extend(texts) or run(model, texts))
    threads = 3  # a model that no other test has loaded
    detectors = [load_detector(task, threads=threads) for task in ("checkworthy", "subjectivity")]
    worth, opinion = (detector.scores(TEXTS) for detector in detectors)
    assert worth[0] > worth[1] and opinion[0] < opinion[1]
    passes = list(read)
    bundled_heads("heads", threads).encode(passes)
    assert read == passes and len(passes) == len(TEXTS)


def test_the_vector_lies_near_the_encoders():
    cosines = np.sum(bundled_heads("heads").encode(TEXTS) * Encoder().encode(TEXTS), axis=1)
    assert cosines.min() > 0.9


def test_a_score_that_came_with_the_claim_stands(tmp_path):
    model = load_detector("subjectivity")
    fact = Claim(id="1", post_id="1", post_key="1", text=TEXTS[0])
    with monitor_with(tmp_path) as monitor:
        stage = Subjectivity(Cut(model, model.cascade_threshold), monitor.resources.known_claims)
        scored_here, scored_earlier = stage.process([fact, fact.model_copy(update={"subjectivity": 1.0})])
    assert scored_here.topic == Topic.OBJECTIVE
    assert (scored_earlier.record.reason, scored_earlier.record.score) == ("opinion", 1.0)


@pytest.mark.parametrize(
    ("lang", "claim", "chatter"),
    [
        ("es", "El paro subió un 12% en Andalucía el año pasado.", "qué ganas de que llegue el viernes"),
        ("pt", "O governo cortou 3 bilhões da saúde em 2021.", "bom dia, que saudade de vocês"),
        ("fr", "Le gouvernement a fermé 5 700 lits d'hôpital en 2020.", "trop hâte d'être en vacances"),
        ("de", "Die Regierung hat die Renten 2022 um 8 Prozent gekürzt.", "ich freue mich so auf morgen"),
        ("ar", "أعلنت وزارة الصحة تسجيل 500 إصابة جديدة بفيروس كورونا", "صباح الخير يا أصدقائي"),
        ("hi", "सरकार ने पिछले साल 20 लाख नौकरियां खत्म कर दीं।", "सुप्रभात दोस्तों, आपका दिन शुभ हो"),
    ],
)
def test_each_language_has_a_threshold_between_a_claim_and_chatter(lang, claim, chatter):
    detector = load_detector("checkworthy", "multilingual")
    high, low = detector.scores([claim, chatter])
    assert high >= detector.thresholds_in(lang).cascade_threshold > low
