"""Speed and memory of reading, and how often the language check errs.

python benchmarks/readers.py DATA/inputs/chatter/*.jsonl.gz
"""

import csv
import importlib
import json
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from claimstream.inputs.readers import read_posts
from claimstream.schemas import Post
from claimstream.text.languages import language_of
from claimstream.text.sentences import split_sentences

SIZES = (5_000, 50_000)
# The check was tuned on the rows of each file before this one, and on other languages than these.
FIRST_UNSEEN_ROW = 15_000
LANGUAGES = ("ca", "hr", "hu", "lt", "nb", "sl", "sq", "sk", "uk", "el", "he", "fa", "bg")
# VmHWM, because ru_maxrss starts from the parent's.
READ_ALONE = """
import re, sys, time
from claimstream.inputs.readers import read_posts
start = time.process_time()
count = sum(1 for _ in read_posts(sys.argv[1]))
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
print(f"{count:,} posts, {count / (time.process_time() - start):,.0f} a second, peak {peak / 1024:.0f} MB")
"""


def write(path: Path, shape: str, texts: list[str]) -> None:
    records = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    with path.open("w", encoding="utf-8", newline="") as file:
        if shape == "JSON lines":
            file.writelines(json.dumps(record) + "\n" for record in records)
        elif shape == "JSON array":
            json.dump(records, file)
        elif shape == "CSV":
            csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
        else:
            file.writelines(" ".join(text.split()) + "\n" for text in texts)


def texts_of(name: str) -> list[str]:
    return [post.text for post in read_posts(name) if isinstance(post, Post)]


def report_reading(texts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "posts"
        for shape in ("JSON lines", "JSON array", "CSV", "plain text"):
            for size in SIZES:
                write(path, shape, texts[:size])
                print(f"{shape}: ", end="", flush=True)
                subprocess.run([sys.executable, "-c", READ_ALONE, path], check=True)


def report_language(name: str, texts: list[str]) -> None:
    unseen = list(islice(texts, FIRST_UNSEEN_ROW, None)) or texts
    language_of("load the model first")
    start = time.process_time()
    set_aside = sum(not language_of(text) for text in unseen)
    checked = time.process_time()
    for text in unseen:
        split_sentences(text)
    print(
        f"{Path(name).name}: {set_aside} of {len(unseen):,} set aside, "
        f"{len(unseen) / (checked - start):,.0f} checked and "
        f"{len(unseen) / (time.process_time() - checked):,.0f} split a second"
    )


def main(names: list[str]) -> None:
    files = {name: texts_of(name) for name in names}
    report_reading(max(files.values(), key=len))
    for name, texts in files.items():
        report_language(name, texts)
    examples = (importlib.import_module(f"spacy.lang.{code}.examples").sentences for code in LANGUAGES)
    foreign = [sentence for sentences in examples for sentence in sentences]
    print(f"spaCy's examples: {sum(not language_of(text) for text in foreign)} of {len(foreign)} set aside")


if __name__ == "__main__":
    main(sys.argv[1:])
