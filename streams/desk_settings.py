"""The settings of the desk."""

from pydantic import BaseModel, Field, SecretStr

from ..schemas import Label


class DeskSettings(BaseModel):
    desk_token: SecretStr | None = None
    desk_hosts: str = ""  # other names that it may be asked for by, with commas between
    desk_proxy_header: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]+$")  # names who is signed in
    desk_proxy_addresses: str = "127.0.0.1, ::1"  # the only peers whose header is believed
    desk_session_days: float = Field(14, gt=0, le=3_650)
    desk_upload_mb: float = Field(50, gt=0, le=10_000)
    desk_sign_off: bool = False
    desk_ratings: dict[str, Label] = {}  # the desk's own words, each with the verdict that it stands for
