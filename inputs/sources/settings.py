"""The settings of live sources."""

from pydantic import Field, SecretStr

from ...files.settings import BasicSettings


class SourceSettings(BasicSettings):
    jetstream_url: str = "wss://jetstream.us-east.bsky.network"
    bluesky_api_url: str = "https://public.api.bsky.app"
    mastodon_token: SecretStr | None = None
    mastodon_server: str | None = None  # the only one that a watch made on the desk sends the token to
    x_token: SecretStr | None = None
    x_api_url: str = "https://api.x.com"
    x_max_posts: int = Field(2_000, ge=1)
    x_backfill: bool = False
    feed_poll_seconds: float = Field(300, gt=0)
    source_silence_seconds: float = Field(45, gt=0)
    source_retry_seconds: float = Field(0.25, gt=0)
    source_metrics_port: int | None = Field(None, ge=1, le=65535)
    metrics_host: str = "127.0.0.1"  # of workers too
    whisper_model: str = "openai/whisper-base"
