"""What no cascade can skip: reading the posts, splitting their sentences and tokenising each once."""

from pathlib import Path

from tokenizers import Tokenizer

from benchmarks.speed.runs import Job, Run, age, peak_bytes, timed
from benchmarks.workload import as_file
from claimstream.inputs.readers import read_posts
from claimstream.models.hub import fetch
from claimstream.models.pretrained import ENCODER
from claimstream.schemas import Post
from claimstream.text.sentences import split_sentences

_PASSES = 5  # one is too short to time


def measure(job: Job) -> Run:
    tokenizer = Tokenizer.from_file(str(fetch(ENCODER.source, ["tokenizer.json"]) / "tokenizer.json"))
    tokenizer.no_padding()

    def tokenise(path: Path) -> None:
        texts = (post.text for post in read_posts(path) if isinstance(post, Post))
        tokenizer.encode_batch_fast(
            [text[start:end] for text in texts for start, end in split_sentences(text)]
        )

    tokenise(as_file(job.folder / "first.jsonl", job.warm_up[:1]))
    start_up = age()
    posts = job.mix.posts
    path = as_file(job.folder / "posts.jsonl", posts)
    with timed() as spent:
        for _ in range(_PASSES):
            tokenise(path)
    return Run(_PASSES * len(posts), spent, start_up, peak_bytes())
