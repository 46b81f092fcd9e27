"""The verdict methods, by name."""

from importlib import import_module

from ...schemas import SetupError
from ..dependencies import Dependencies
from ..finding import Method

# Each is a class as "module:name" within this package, imported only when it is asked for.
METHODS = {
    "review": "rulings:Rulings",
    "fact-check": "fact_check:FactCheckMatch",
    "statistics": "statistics.method:Statistics",
    "q2fc": "q2fc.method:Q2fc",
    "entailment": "entailment.method:PassageEntailment",
    "multi-hop": "multi_hop.method:MultiHop",
    "few-shot": "few_shot.method:FewShot",
    "proven-few-shot": "few_shot.method:ProvenFewShot",
}
# From the most trustworthy down.
DEFAULT = ("review", "fact-check", "statistics", "entailment", "multi-hop", "proven-few-shot")


def load_methods(names: str, dependencies: Dependencies) -> list[Method]:
    """`names` has commas between them, and may hold `default`."""
    asked = [name.strip() for name in names.split(",")]
    spelt_out = [each for word in asked for each in (DEFAULT if word == "default" else [word])]
    if "q2fc" in spelt_out and "entailment" not in spelt_out:
        spelt_out.insert(spelt_out.index("q2fc") + 1, "entailment")  # for what no question settles
    methods = []
    for name in dict.fromkeys(spelt_out):
        if name not in METHODS:
            raise SetupError(
                f"There is no verdict method {name!r}. Choose from default, {', '.join(METHODS)}."
            )
        module, _, attribute = METHODS[name].partition(":")
        methods.append(getattr(import_module(f".{module}", __package__), attribute)(dependencies))
    return methods
