"""`claimstream demo`: the bundled examples, through the same code as any other input."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from .options import Home, Json
from .terminal import note, safe

EXAMPLES = Path(__file__).parent / "examples"


def demo(
    as_json: Json = False,
    with_dropped: Annotated[bool, typer.Option("--all", help="Also print the dropped sentences.")] = False,
    home: Home = None,
) -> None:
    """Run the cascade on example posts, a transcript and evidence."""
    from ..inputs.sources.inputs import Inputs
    from ..streams.monitor import Monitor
    from ..streams.settings import load_settings
    from .importing import import_paths
    from .reading import InputReader
    from .watching import watch_inputs

    # A home of its own and no search server, so that no example mixes with a user's evidence or verdicts.
    demo_home = load_settings(home=home).home / "demo"
    note("Demo: made-up posts and a made-up debate, checked against a few example facts and fact-checks.")
    with Monitor(demo_home, search_url="") as monitor:
        exit_code = import_paths(monitor.resources, [EXAMPLES / "evidence.jsonl"], name="examples")
        note("")
        inputs = [str(EXAMPLES / name) for name in ("posts.jsonl", "debate.vtt")]
        reading = InputReader(inputs, Inputs(monitor.resources.settings, "demo"))
        exit_code = watch_inputs(reading, monitor, as_json=as_json, with_dropped=with_dropped) or exit_code
    if exit_code:
        raise typer.Exit(exit_code)
    folder = safe(shlex.quote(str(demo_home)))
    note(f"""
The examples are kept apart from your own data. Try a claim against them:
  claimstream check "Canberra is the capital of Australia" --home {folder}
Then bring your own:
  claimstream evidence add factchecks.csv documents/
  claimstream watch posts.jsonl debate.vtt""")
