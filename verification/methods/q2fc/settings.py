"""Where Q2FC may look for answers."""

from pydantic import BaseModel, Field, SecretStr


class Q2fcSettings(BaseModel):
    # In the order to ask them, with commas between: index, wikipedia, google, searxng, model, local-model
    q2fc_sources: str = "index"
    q2fc_timeout: float = Field(20, gt=0, le=600)
    q2fc_max_reply_bytes: int = Field(2_000_000, ge=1_000)

    q2fc_wikipedia_url: str = "https://en.wikipedia.org/w/api.php"
    q2fc_contact: str | None = None  # the operator's address, which Wikipedia asks of every client
    q2fc_google_url: str = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
    q2fc_google_key: SecretStr | None = None
    q2fc_searxng_url: SecretStr | None = None

    q2fc_model_url: SecretStr | None = None  # of an OpenAI-compatible API, as far as "/v1"
    q2fc_model: str | None = None
    q2fc_model_key: SecretStr | None = None
    q2fc_model_decides: bool = False  # whether an answer with no source may give a verdict
