"""A post and a checked claim, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..schemas import Claim, Evidence, Quantity
from ..schemas.matches import Aspect, Comparison
from ..text.names import Name
from .figures import are_the_same
from .statements import Statement, goes_by_first_name, words_of


@dataclass(frozen=True)
class Pair:
    """A sentence and a checked claim. `post` is the sentence again, unless that speaks for its whole post."""

    claim: Claim
    said: Statement
    post: Statement
    checked: Statement
    fact_check: Evidence

    @property
    def post_words(self) -> frozenset[str]:
        claim = self.claim
        return self.post.words | words_of(" ".join(filter(None, (claim.context, claim.speaker, claim.place))))

    @property
    def absent_names(self) -> list[Name]:
        """Those of the checked claim that the post lacks."""
        missing = self.checked.names_missing_from(self.post, self.post_words)
        return [name for name in missing if not goes_by_first_name(name, self.post)]

    @property
    def added_names(self) -> list[Name]:
        check = self.fact_check
        article = words_of(" ".join(filter(None, (check.title, check.summary, check.claimant))))
        return self.said.names_missing_from(self.checked, article)

    @property
    def added_figures(self) -> list[Quantity]:
        return without(self.said.figures, self.checked.figures)


def agrees(aspect: Aspect, detail: str) -> Comparison:
    return Comparison(aspect=aspect, agrees=True, detail=detail)


def differs(aspect: Aspect, detail: str) -> Comparison:
    return Comparison(aspect=aspect, agrees=False, detail=detail)


def without(figures: Sequence[Quantity], others: Sequence[Quantity]) -> list[Quantity]:
    return [figure for figure in figures if not any(are_the_same(figure, other) for other in others)]
