"""Who a request is from."""

from dataclasses import dataclass

from starlette.datastructures import Headers

from ...schemas.verdicts import Role
from ...services.audit import Via, record_action
from ...streams.resources import Resources
from ..access import Access
from ..errors import DeskError
from .accounts import ROLES, Account, Accounts
from .tokens import PREFIX


@dataclass(frozen=True)
class Caller:
    via: Via
    role: Role = "admin"  # whoever is let in without an account may do everything
    account: Account | None = None
    token_id: str | None = None


class SignInError(DeskError):
    """Its realm tells the page what to ask for."""

    def __init__(self, realm: str, message: str) -> None:
        super().__init__(401, message, {"www-authenticate": f'Bearer realm="{realm}"'})


def identify(resources: Resources, access: Access, headers: Headers, peer: str) -> Caller:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    secret = secret.strip() if scheme.lower() == "bearer" else ""
    if access.is_desk_token(secret):
        return Caller("desk_token")
    accounts = Accounts(resources)
    if secret.startswith(PREFIX):
        if caller := _by_token(accounts, secret):
            return caller
    elif name := _named_by_proxy(access, headers, peer):
        return _by_proxy(resources, accounts, name)
    if accounts.exist():
        raise SignInError("password", "Sign in, or send a token as `Authorization: Bearer TOKEN`.")
    if access.token:
        raise SignInError("token", "Send the desk's token, as `Authorization: Bearer TOKEN`.")
    if access.names or access.proxy_header:
        raise SignInError("password", "The desk has no account. Make one: claimstream accounts add NAME")
    return Caller("open")


def _by_token(accounts: Accounts, secret: str) -> Caller | None:
    token = accounts.tokens.with_secret(secret)
    account = accounts.get(token.account) if token else None
    if not (token and account) or account.id != token.account_id or account.disabled:
        return None
    role = min(token.role, account.role, key=ROLES.index)
    return Caller("password" if token.kind == "session" else "token", role, account, token.id)


def _named_by_proxy(access: Access, headers: Headers, peer: str) -> str | None:
    names = headers.getlist(access.proxy_header) if access.proxy_header and access.is_proxy(peer) else []
    if len(names) > 1:  # the proxy added its own, and left the one that its client sent
        raise DeskError(400, f"The proxy must send {access.proxy_header} once.")
    return names[0].encode("latin-1").decode("utf-8", "replace").strip() if names else None


def _by_proxy(resources: Resources, accounts: Accounts, name: str) -> Caller:
    if not (account := accounts.get(name)):
        account = accounts.enrol(name)
        record_action(resources, account.name, "proxy", "account.add", account.name, account.role)
    if account.disabled:
        raise DeskError(403, "Your account is disabled. Ask an administrator of this desk.")
    return Caller("proxy", account.role, account)
