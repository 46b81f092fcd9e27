"""The pretrained models that training starts from."""

from ...models.hub import Pinned

MINILM = Pinned("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
DEBERTA_XSMALL = Pinned("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
DEBERTA_BASE = Pinned(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
)
DEBERTA_LARGE = Pinned(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli", "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"
)
BERT = Pinned("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
XLM_ROBERTA = Pinned("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089")
ROBERTA = Pinned("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")
FLAN_T5 = Pinned("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
FLAN_T5_SMALL = Pinned("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab")

_KNOWN = (
    MINILM,
    DEBERTA_XSMALL,
    DEBERTA_BASE,
    DEBERTA_LARGE,
    BERT,
    XLM_ROBERTA,
    ROBERTA,
    FLAN_T5,
    FLAN_T5_SMALL,
)


def named(name: str) -> Pinned:
    """A model or folder that the user chose, at our revision if we have one."""
    return next((known for known in _KNOWN if known.name == name), Pinned(name, "main"))
