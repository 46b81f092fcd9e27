"""Fits the verdict methods' logistic regressions."""

from collections.abc import Mapping, Sequence

from sklearn.linear_model import LogisticRegression

from ..schemas import SetupError
from ..verification.logistic import Linear


def fit_linear(samples: Sequence[tuple[Mapping[str, float], bool]], penalty: float = 1.0) -> Linear:
    """Each sample is some features, and whether the verdict that they stood for was right."""
    outcomes = [is_right for _, is_right in samples]
    if len(set(outcomes)) < 2:
        raise SetupError(
            f"A curve needs right and wrong verdicts; {sum(outcomes)} of {len(outcomes)} are right."
        )
    names = list(samples[0][0])
    rows = [[float(features[name]) for name in names] for features, _ in samples]
    model = LogisticRegression(C=1 / penalty, max_iter=2_000).fit(rows, outcomes)
    weights = dict(zip(names, model.coef_[0].round(4).tolist(), strict=True))
    return Linear(weights=weights, bias=round(float(model.intercept_[0]), 4))
