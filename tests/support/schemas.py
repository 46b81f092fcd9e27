"""The published JSON Schemas. After changing a record: `python -m tests.support.schemas`."""

import json
from pathlib import Path

from jsonschema import Draft202012Validator

from claimstream.schemas import Claim, DeadLetter, Post, Receipt, Retraction, Topic, Verdict
from claimstream.schemas.narratives import Narrative

FOLDER = Path(__file__).resolve().parents[2] / "schemas" / "json"
RECORDS = {
    "post": Post,
    "claim": Claim,
    "verdict": Verdict,
    "retraction": Retraction,
    "receipt": Receipt,
    "dead-letter": DeadLetter,
    "narrative": Narrative,
}
ON_TOPIC = dict.fromkeys(Topic, ("claim",)) | {
    Topic.POSTS: ("post",),
    Topic.VERDICTS: ("verdict", "retraction"),
    Topic.GROUPED: ("verdict", "retraction"),
    Topic.STORED: ("verdict",),
    Topic.RECEIPTS: ("receipt",),
    Topic.DEAD_LETTERS: ("dead-letter",),
}


def current_schema(name):
    # Others write posts, so theirs says what is accepted. The rest say what is sent.
    schema = RECORDS[name].model_json_schema(mode="validation" if name == "post" else "serialization")
    return {"$schema": Draft202012Validator.META_SCHEMA["$id"], **schema}


def published_schema(name):
    return json.loads((FOLDER / f"{name}.schema.json").read_text("utf-8"))


def check_against_published_schema(topic, records):
    assert records, f"nothing on {topic}"
    validators = [Draft202012Validator(published_schema(name)) for name in ON_TOPIC[topic]]
    for record in records:
        assert any(validator.is_valid(record) for validator in validators), record


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in RECORDS:
        (FOLDER / f"{name}.schema.json").write_text(
            json.dumps(current_schema(name), indent=2) + "\n", "utf-8"
        )
