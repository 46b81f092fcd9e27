"""`claimstream kibana`."""

import sys
from typing import Annotated

import typer

from .options import Home
from .terminal import safe


def kibana(
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Kibana's address. Default: kibana_url.")
    ] = None,
    wait: Annotated[
        float, typer.Option("--wait", metavar="SECONDS", min=0, help="Keep trying while Kibana starts.")
    ] = 0,
    only_print: Annotated[
        bool, typer.Option("--print", help="Print the saved objects, to import by hand.")
    ] = False,
    home: Home = None,
) -> None:
    """Import the data views and dashboards into Kibana, replacing those of an earlier import."""
    from ..services.kibana.dashboards import as_file, saved_objects
    from ..services.kibana.importing import import_dashboards
    from ..streams.settings import load_settings

    settings = load_settings(home=home, kibana_url=url)
    if only_print:
        sys.stdout.write(as_file(saved_objects(settings.search_prefix)))
        return
    for title, address in import_dashboards(settings, wait).items():
        sys.stdout.write(f"{title}  {safe(address)}\n")
