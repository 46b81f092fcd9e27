"""Settings: flags first, then `CLAIMSTREAM_*` in the environment, then `claimstream.toml`."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from ..alerts.settings import AlertSettings
from ..inputs.sources.settings import SourceSettings
from ..schemas import SetupError
from ..schemas.base import describe
from ..verification.settings import VerificationSettings
from .desk_settings import DeskSettings
from .upkeep.settings import UpkeepSettings

SETTINGS_FILE = "claimstream.toml"


class Settings(
    BaseSettings, VerificationSettings, AlertSettings, DeskSettings, SourceSettings, UpkeepSettings
):
    model_config = SettingsConfigDict(env_prefix="CLAIMSTREAM_", env_ignore_empty=True, frozen=True)

    receipt_days: float = Field(3, gt=0)
    processes: int | None = Field(None, ge=0, le=64)  # of `watch`; unset, as many as there is room for

    # The search server; without an address, evidence and verdicts stay in the home folder
    search_url: SecretStr | None = None
    search_api_key: SecretStr | None = None
    search_username: str | None = None
    search_password: SecretStr | None = None
    search_ca_file: Path | None = None
    search_prefix: str = Field("claimstream", pattern=r"^[a-z0-9][a-z0-9_-]*$")

    # Kafka
    kafka_brokers: str | None = None
    kafka_security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None
    kafka_ca_file: Path | None = None
    kafka_cert_file: Path | None = None
    kafka_key_file: Path | None = None
    kafka_key_password: SecretStr | None = None
    kafka_prefix: str = Field("", pattern=r"^[A-Za-z0-9._-]{0,100}$")
    kafka_partitions: int = Field(6, ge=1)
    kafka_replication: int | None = Field(None, ge=1)
    kafka_retention_hours: float = Field(72, gt=0)
    kafka_batch_wait: float = Field(0.2, gt=0, le=10)
    kafka_session_timeout: float = Field(30, ge=1, le=300)
    kafka_connect_timeout: float = Field(30, gt=0)

    # Kibana
    kibana_url: str = "http://127.0.0.1:5601"

    # Workers
    urgent_checkworthiness: float = Field(0.93, ge=0, le=1)
    urgent_authors: int = Field(3, ge=2, le=20)
    max_consecutive_failures: int = Field(100, ge=0)
    stall_seconds: float = Field(300, gt=0)
    metrics_port: int | None = Field(None, ge=1, le=65535)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        home = init_settings().get("home") or env_settings().get("home") or user_data_path("claimstream")
        return init_settings, env_settings, _FileSource(settings_cls, Path(home))


class _FileSource(PydanticBaseSettingsSource):
    """The settings file in the current folder, or else the one in the home folder."""

    def __init__(self, settings_cls: type[BaseSettings], home: Path) -> None:
        super().__init__(settings_cls)
        self._paths = (Path(SETTINGS_FILE), home / SETTINGS_FILE)

    def get_field_value(self, field: Any, field_name: str) -> tuple[Any, str, bool]:
        return self().get(field_name), field_name, False

    def __call__(self) -> dict[str, Any]:
        for path in self._paths:
            if path.is_file():
                try:
                    return tomllib.loads(path.read_text(encoding="utf-8-sig"))
                except (OSError, ValueError) as error:
                    raise SetupError(f"{path}: {error}") from None
        return {}


def load_settings(**flags: Any) -> Settings:
    """The settings, with those flags that were given laid over the environment and the file."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise SetupError(f"Bad setting: {describe(error)}") from None
    except ValueError as error:
        raise SetupError(f"Bad setting: {error}") from None
