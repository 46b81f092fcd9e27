"""Closed book: a language model answers from memory. It sees the question, never the claimed figure."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from .....evidence.fetching.service import Service, objects, text_of
from .....models.questions import T5_ENCODER
from .....schemas import Evidence, SetupError, UnavailableError
from ....settings import VerificationSettings

if TYPE_CHECKING:
    from .....models.questions.t5 import T5

_INSTRUCTION = (
    "Answer the question in one full sentence that names its subject and gives the figure or date. "
    "If you are not sure, answer only: Unknown."
)
_THOUGHTS = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
_LONGEST_ANSWER = 400


class ChatModel:
    def __init__(self, settings: VerificationSettings) -> None:
        if not (settings.q2fc_model_url and settings.q2fc_model):
            raise SetupError(
                "Set q2fc_model_url to an OpenAI-compatible API, as far as /v1, and q2fc_model to a model."
            )
        base = settings.q2fc_model_url.get_secret_value().rstrip("/").removesuffix("/chat/completions")
        advice = ", q2fc_model and q2fc_model_key"
        self._service = Service("The model", f"{base}/chat/completions", "q2fc_model_url", settings, advice)
        key = settings.q2fc_model_key.get_secret_value().strip() if settings.q2fc_model_key else ""
        if not (key.isascii() and key.isprintable()):
            raise SetupError("q2fc_model_key has a character that no key has.")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._name = settings.q2fc_model

    def look_up(self, question: str) -> list[Evidence]:
        messages = [{"role": "system", "content": _INSTRUCTION}, {"role": "user", "content": question}]
        request = {"model": self._name, "messages": messages, "temperature": 0, "max_tokens": 256}
        choices = objects(self._service.ask(headers=self._headers, body=request).get("choices"))
        if not choices:
            raise UnavailableError(f"{self._service.name} answered with no choices.")
        return _as_evidence(self._name, question, text_of(choices[0].get("message"), "content"))


class LocalModel:
    """The model that writes the questions. It knows little: this is the published setting, for comparison."""

    def __init__(self, load: Callable[[], "T5"]) -> None:
        self._load = load

    def look_up(self, question: str) -> list[Evidence]:
        [answer] = self._load().write(f"Answer the question: {question}")
        return _as_evidence(T5_ENCODER.source.name, question, answer)


def _as_evidence(model: str, question: str, reply: str) -> list[Evidence]:
    answer = " ".join(_THOUGHTS.sub("", reply).split())[:_LONGEST_ANSWER]
    if not answer or answer.lower().startswith("unknown"):
        return []
    publisher = f"{model} (a language model, unsourced)"
    return [Evidence(id=f"unsourced:{model}", title=question, text=answer, publisher=publisher)]
