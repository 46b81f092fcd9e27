"""Who may use the desk: the names that it answers to, its shared token, and the proxy that it believes."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Self
from urllib.parse import urlsplit

from ..schemas import SetupError
from ..streams.settings import Settings

MIN_TOKEN_CHARS = 16
_MAKE_A_TOKEN = "Make one with: export CLAIMSTREAM_DESK_TOKEN=$(openssl rand -hex 24)"


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def host_name(authority: str) -> str:
    """The name in `NAME:PORT`, in lower case; empty if that is not all there is to it."""
    try:
        parts = urlsplit(f"//{authority}")
        is_plain = parts.netloc == authority and "@" not in authority and parts.port != 0
    except ValueError:
        return ""
    return (parts.hostname or "").removesuffix(".") if is_plain else ""


@dataclass(frozen=True)
class Access:
    names: frozenset[str] = frozenset()  # beside loopback's
    is_exposed: bool = False
    token: str | None = field(default=None, repr=False)
    proxy_header: str | None = None
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def of(cls, settings: Settings, listen_on: str, has_accounts: Callable[[], bool] | None = None) -> Self:
        """A `SetupError` if other machines could reach a desk that would let anyone in."""
        names = set() if is_loopback(listen_on.lower()) else {listen_on.lower()}
        is_exposed = bool(names)
        for given in filter(None, map(str.strip, settings.desk_hosts.split(","))):
            if not (name := host_name(given)) or "*" in name:
                raise SetupError(
                    f"desk_hosts takes names such as desk.example.org, and {given!r} is not one."
                )
            names |= set() if is_loopback(name) else {name}
        token = settings.desk_token.get_secret_value() if settings.desk_token else None
        if names and not (token or settings.desk_proxy_header or (has_accounts and has_accounts())):
            raise SetupError(
                f"Other machines could reach the desk as {min(names)}, so it needs a token or an account. "
                "Make the first account with: claimstream accounts add NAME"
            )
        if token and (len(token) < MIN_TOKEN_CHARS or not all("!" <= each <= "~" for each in token)):
            raise SetupError(
                f"desk_token needs at least {MIN_TOKEN_CHARS} ASCII characters and no space. {_MAKE_A_TOKEN}"
            )
        try:
            proxies = tuple(ip_network(each.strip()) for each in settings.desk_proxy_addresses.split(","))
        except ValueError as error:
            raise SetupError(f"desk_proxy_addresses takes addresses or networks: {error}") from None
        return cls(frozenset(names), is_exposed, token, settings.desk_proxy_header, proxies)

    def answers_to(self, authority: str) -> bool:
        """Another site can point a name of its own at this machine, but it cannot do that with an address."""
        name = host_name(authority)
        return is_loopback(name) or name in self.names or (self.is_exposed and _address(name) is not None)

    def is_desk_token(self, secret: str) -> bool:
        return self.token is not None and hmac.compare_digest(secret.encode(), self.token.encode())

    def is_proxy(self, peer: str) -> bool:
        address = _address(peer)
        address = getattr(address, "ipv4_mapped", None) or address
        return address is not None and any(address in network for network in self.proxies)
