"""The runner's side. A process only ever makes it faster: a batch that one fails is the runner's again."""

import logging
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from ...schemas import Post, Topic, UnavailableError
from ..settings import Settings
from ..walking import Topics

# Not `multiprocessing`: it either imports the user's script again, or forks a process that has threads.
_PROGRAM = f"""
import os, pickle, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
answers = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.path[:] = pickle.load(sys.stdin.buffer)
from {__package__}.child import serve
serve(answers)
"""
# It stores nothing, and has the process load what the first post would wait for.
_FIRST_BATCH = {Topic.POSTS: [Post(id="first", text="The tax on fuel rose by 40% in 2021. So sad.")]}

log = logging.getLogger(__name__)


class _Process:
    def __init__(self, settings: Settings) -> None:
        self.is_ready = self._has_ended = False
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is the runner's to handle
        )
        self._thread = ThreadPoolExecutor(1, "process")
        self._begun: list[Future[Topics]] = [self._thread.submit(self._load, settings)]

    @property
    def backlog(self) -> int:
        return sum(not each.done() for each in self._begun)

    def submit(self, inputs: Topics) -> Future[Topics]:
        judged = self._thread.submit(self._ask, inputs)
        self._begun = [*(each for each in self._begun if not each.done()), judged]
        return judged

    def close(self) -> None:
        self.is_ready, self._has_ended = False, True
        self._popen.kill()
        self._thread.shutdown(cancel_futures=True)
        with suppress(OSError), self._popen:  # closes its pipes, and waits
            pass

    def _load(self, settings: Settings) -> Topics:
        with suppress(UnavailableError):
            self._ask(sys.path, settings, _FIRST_BATCH)
        self.is_ready = not self._has_ended
        return {}

    def _ask(self, *requests: object) -> Topics:
        assert self._popen.stdin
        assert self._popen.stdout
        try:
            self._popen.stdin.writelines(pickle.dumps(each, pickle.HIGHEST_PROTOCOL) for each in requests)
            self._popen.stdin.flush()
            answer: Topics | str | None = pickle.load(self._popen.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._popen.kill()
            code = self._popen.wait()
            answer = f"it ended with code {code}" if code >= 0 else "it was killed, perhaps for memory"
        if isinstance(answer, str):
            if not self._has_ended:
                log.warning("Going on without process %d, and losing no post: %s", self._popen.pid, answer)
            self.is_ready, self._has_ended = False, True
        if answer is None or isinstance(answer, str):
            raise UnavailableError(answer or "A service is down")
        return answer


class ProcessPool:
    """Each process takes seconds to load. Until one is ready, and if all have died, `ready` is 0."""

    def __init__(self, settings: Settings, count: int, cores: int) -> None:
        self._settings = settings.model_copy(update={"threads": max(1, cores // max(1, count))})
        self._unstarted = count
        self._processes: list[_Process] = []

    def start(self) -> None:
        count, self._unstarted = self._unstarted, 0
        try:
            for _ in range(count):
                self._processes.append(_Process(self._settings))
        except OSError as error:
            log.warning("Going on with %d of %d processes: %s", len(self._processes), count, error)

    @property
    def ready(self) -> int:
        return sum(each.is_ready for each in self._processes)

    def submit(self, inputs: Topics) -> Future[Topics] | None:
        """None if no process is ready. The future's `UnavailableError` means: do this batch yourself."""
        ready = [each for each in self._processes if each.is_ready]
        return min(ready, key=lambda each: each.backlog).submit(inputs) if ready else None

    def close(self) -> None:
        self._unstarted = 0
        while self._processes:
            self._processes.pop().close()
