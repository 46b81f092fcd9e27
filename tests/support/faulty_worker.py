"""The real command, with a `segment` stage that can be made to fail.

It crashes on a post that says POISON while the file `poison` is in the current folder, reports an outage
while `outage` is there, and hangs while `hang` is. Verification hangs while `hang-verifying` is.
"""

import time
from pathlib import Path

from claimstream.agents.transcripts import WithTurns
from claimstream.agents.verify import Verify
from claimstream.cli.main import main
from claimstream.schemas import UnavailableError

sound_process, sound_verify = WithTurns.process, Verify.process


def faulty_process(self, records):
    while Path("hang").exists():
        time.sleep(0.1)
    if Path("outage").exists():
        raise UnavailableError("the test's outage")
    if Path("poison").exists() and any("POISON" in post.text for post in records):
        raise ZeroDivisionError("the test's crash")
    return sound_process(self, records)


def held_verify(self, records):
    while Path("hang-verifying").exists():
        time.sleep(0.1)
    return sound_verify(self, records)


if __name__ == "__main__":
    WithTurns.process, Verify.process = faulty_process, held_verify
    main()
