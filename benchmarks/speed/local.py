"""claimstream with no server: from a file of posts to stored verdicts."""

from benchmarks.scoring import Judged
from benchmarks.speed.runs import Job, Run, age, peak_bytes, timed
from benchmarks.workload import as_file
from claimstream.inputs.readers import read_posts
from claimstream.schemas import Verdict
from claimstream.streams import Monitor


def prepare(job: Job) -> None:
    """Converts the models that are missing, which takes more time and memory than any run."""
    with Monitor(job.home) as monitor:
        list(monitor.watch(job.warm_up))


def measure(job: Job, **settings: object) -> Run:
    posts = job.posts
    path = as_file(job.folder / "posts.jsonl", posts)
    with Monitor(job.home, **settings) as monitor:
        list(monitor.watch(job.warm_up[:1]))
        start_up = age()
        list(monitor.watch(job.warm_up[1:]))
        with timed() as spent:
            events = monitor.events(read_posts(path))
            verdicts = [Judged.of(event) for event in events if isinstance(event, Verdict)]
        if monitor.funnel.dead_letters:
            raise RuntimeError("Some posts became dead letters, so the speed would mean nothing.")
        return Run(len(posts), spent, start_up, peak_bytes(), job.scored, verdicts)
