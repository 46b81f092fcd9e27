"""Whether a link leads to a listed site."""

import re
from urllib.parse import unquote, urlsplit

_SITE = re.compile(r"(?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?:/[^\s?#*]+)?")


def link_host(url: str | None) -> str | None:
    """The host that a browser would go to, in ASCII, so that a look-alike letter shows as `xn--`."""
    try:
        # Browsers read a backslash as a slash: https://a.example\@b.example leads to a.example.
        parts = urlsplit((url or "").replace("\\", "/"))
        host = (parts.hostname or "").encode("idna").decode() if parts.scheme in ("http", "https") else ""
    except ValueError:
        return None
    return host.removesuffix(".").removeprefix("www.") or None


def site_of(written: str) -> str:
    """One spelling of a site in a list: `https://www.Example.org/checks/` is `example.org/checks`."""
    host, _, path = re.sub("(?i)^https?://", "", written.strip()).partition("/")
    name = link_host(f"https://{host.removeprefix('*.')}") if "@" not in host else None
    site = f"{'*.' * host.startswith('*.')}{name}/{path}".rstrip("/")
    if not (name and _SITE.fullmatch(site)):
        raise ValueError(
            f"{written!r} is not a site, such as example.org, *.example.org or example.org/checks"
        )
    return site


def is_on(url: str | None, site: str) -> bool:
    """Subdomains count only under `*.`, since a blog platform gives one to anybody."""
    if not url or not (host := link_host(url)) or "\\" in url:
        return False
    listed, _, folder = site.partition("/")
    if host != listed.removeprefix("*.") and not (listed.startswith("*.") and host.endswith(listed[1:])):
        return False
    parts = urlsplit(url)
    if "@" in parts.netloc:
        return False
    climbs_out = ".." in re.split(r"[/\\;]", unquote(parts.path))
    return not folder or (f"{parts.path}/".startswith(f"/{folder}/") and not climbs_out)
