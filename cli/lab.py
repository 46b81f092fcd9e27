"""`claimstream lab`: train, run and score each method by name."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import EXIT_REJECTED, Home, Json
from .terminal import counted, note, print_json, safe

if TYPE_CHECKING:
    from ..lab.metrics import Figure
    from ..lab.runs import Run

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Train, run and score each method by name."
)

_SHOWN_REJECTIONS = 50

TaskName = Annotated[
    str,
    typer.Argument(
        metavar="TASK", help="checkworthy, subjectivity, gate, quantities, match, matcher, verdict or hover."
    ),
]
File = Annotated[
    str, typer.Argument(metavar="FILE", help="JSON lines or CSV with id, text and label; - reads stdin.")
]
Method = Annotated[
    str, typer.Option("--method", metavar="NAME", help="A method's name, or a model's folder.")
]


class _Rejections:
    def __init__(self, file: str) -> None:
        self._name = "stdin" if file == "-" else file
        self.count = 0

    def __call__(self, line: int, cause: str) -> None:
        self.count += 1
        if self.count <= _SHOWN_REJECTIONS:
            note(safe(f"{self._name}:{line}: {cause}"))

    def finish(self) -> None:
        if self.count:
            shown = f"; the first {_SHOWN_REJECTIONS} are above" if self.count > _SHOWN_REJECTIONS else ""
            note(f"{counted(self.count, 'row')} left out{shown}.")
            raise typer.Exit(EXIT_REJECTED)


def _start(task: str, file: str, method: str, home: Path | None) -> tuple["Run", _Rejections]:
    from ..lab.runs import Run
    from ..lab.tasks import load_task
    from ..streams.settings import load_settings

    rejections = _Rejections(file)
    return Run(load_task(task), file, method, load_settings(home=home), rejections), rejections


@app.command()
def train(
    task: TaskName,
    file: File,
    method: Annotated[str, typer.Option(metavar="NAME", help="The recipe to follow.")] = "default",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The model's folder. Default: in the home or cache.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the rows.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Rows a step.")] = None,
    learning_rate: Annotated[float | None, typer.Option(min=1e-9, max=1, help="The peak rate.")] = None,
    max_rows: Annotated[int | None, typer.Option(min=20, help="Use a random sample of the rows.")] = None,
    frozen_layers: Annotated[
        int | None, typer.Option(min=0, help="Leave the embeddings and this many low layers untrained.")
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Start from this Hugging Face encoder, or folder.")
    ] = None,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="StyleLTC: a GloVe file, in place of spaCy's vectors.")
    ] = None,
    no_style: Annotated[bool, typer.Option("--no-style", help="StyleLTC: word vectors alone.")] = False,
    wordnet: Annotated[
        Path | None, typer.Option(metavar="DIR", help="roberta: WordNet's data files.")
    ] = None,
    paraphraser: Annotated[
        str | None, typer.Option(metavar="MODEL", help="roberta: the T5-like model that paraphrases.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Of every random choice.")] = 0,
    home: Home = None,
) -> None:
    """Train on labelled rows, and print the model's folder. Run it again to resume."""
    from ..lab.task import Training

    run, rejections = _start(task, file, method, home)
    training = Training(
        out=out,
        epochs=epochs,
        batch_size=batch_size,
        learning_rate=learning_rate,
        frozen_layers=frozen_layers,
        max_rows=max_rows,
        base=base,
        vectors=vectors,
        style_features=not no_style,
        wordnet=wordnet,
        paraphraser=paraphraser,
        seed=seed,
    )
    typer.echo(run.train(training))
    rejections.finish()


@app.command()
def predict(
    task: TaskName,
    file: File,
    method: Method = "default",
    submission: Annotated[
        bool, typer.Option("--submission", help="hover: print one object, as HoVer's scorer reads it.")
    ] = False,
    home: Home = None,
) -> None:
    """Print {"id", "label", "score"} for each row, labelled or not."""
    if submission and task != "hover":
        raise typer.BadParameter("only the hover task has one.", param_hint="--submission")
    run, rejections = _start(task, file, method, home)
    if submission:
        from ..lab import hover

        print_json(hover.submission(run.predict()))
    else:
        for prediction in run.predict():
            print_json(prediction)
    rejections.finish()


@app.command()
def evaluate(
    task: TaskName,
    file: File,
    method: Method = "default",
    plots: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw the precision-recall and calibration plots here.")
    ] = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Score a method on labelled rows, with 95% bootstrap intervals and the majority baseline."""
    run, rejections = _start(task, file, method, home)
    answers, predictions = run.compare()
    figures = run.task.figures(answers, predictions)
    if as_json:
        scores = {figure.name: {k: v for k, v in asdict(figure).items() if k != "name"} for figure in figures}
        print_json({"task": task, "method": method, "rows": len(answers), "scores": scores})
    else:
        typer.echo(safe(f"{task}, method {method}, {counted(len(answers), 'row')}"))
        typer.echo(_table(figures))
    if plots:
        for path in run.task.draw(answers, predictions, plots):
            note(f"Drew {safe(path)}")
    rejections.finish()


def _table(figures: list["Figure"]) -> str:
    width = max(len(figure.name) for figure in figures)
    lines = [f"{'':{width}}  score  95% interval    majority baseline"]
    for figure in figures:
        baseline = "-" if figure.baseline is None else f"{figure.baseline:.3f}"
        lines.append(
            f"{figure.name:{width}}  {figure.value:.3f}  {figure.low:.3f} to {figure.high:.3f}  {baseline}"
        )
    return "\n".join(lines)
