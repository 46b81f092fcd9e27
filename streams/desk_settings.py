"""The settings of the desk."""

from pydantic import BaseModel, SecretStr


class DeskSettings(BaseModel):
    desk_token: SecretStr | None = None
    desk_hosts: str = ""  # other names that it may be asked for by, with commas between
