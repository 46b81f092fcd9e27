"""`claimstream serve`."""

import signal
from contextlib import suppress
from typing import Annotated

import typer

from .options import Device, Home
from .terminal import note


def serve(
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Listen here. Any but loopback needs accounts or a desk_token."),
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="PORT", help="0 takes a free one.")] = 8000,
    device: Device = None,
    home: Home = None,
) -> None:
    """Open the desk: a web page to follow, search and review claims, and its HTTP API.

    It shows what `watch` or the workers store, and may run beside them. Stop it with Ctrl-C.
    """
    from ..desk.access import Access, is_loopback
    from ..desk.people.accounts import Accounts
    from ..desk.server import address_of, listen, server_for
    from ..schemas import UnavailableError
    from ..streams.monitor import Monitor
    from .logs import log_to_stderr
    from .reindexing import index_for_languages

    with Monitor(home, device=device) as monitor:
        access = Access.of(
            monitor.resources.settings, host, has_accounts=lambda: Accounts(monitor.resources).exist()
        )
        with listen(host, port) as listener, suppress(KeyboardInterrupt):
            log_to_stderr(monitor.resources.settings)
            with suppress(UnavailableError):  # the desk starts in an outage, and the first search catches up
                index_for_languages(monitor.resources)
            server = server_for(monitor, access)
            # The server stops on a signal and then raises it again, which must not cut the clean-up short.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            note(f"The desk is at {address_of(listener)}")
            if not is_loopback(host):
                note("It speaks plain HTTP: beyond a network that you trust, put it behind a proxy with TLS.")
            server.run([listener])
