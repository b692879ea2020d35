"""The commands that train, evaluate and benchmark."""

from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from visitant.cli.options import ConfigOption, DeviceOption, prepare
from visitant.errors import VisitantError

if TYPE_CHECKING:
    from visitant.config.settings import Settings

commands = typer.Typer()

EmbedderOption = Annotated[
    str | None, typer.Option(help="A name in the manifest. [default: the configured one]")
]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same result.")]
CacheOption = Annotated[
    Path | None,
    typer.Option(dir_okay=False, help="Keep the faces' embeddings in this file, for the next run."),
]


class Study(StrEnum):
    open_set = "open-set"
    footage = "footage"
    closed_set = "closed-set"
    quality = "quality"
    covariates = "covariates"
    pairs = "pairs"


def _with_embedder(settings: "Settings", embedder: str | None) -> "Settings":
    from visitant.engine import with_recognition

    return with_recognition(settings, embedder=embedder) if embedder else settings


@commands.command()
def train(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="FOLDER", help="Each holds <name>/<photos> or <name>/<video>/<frames>."),
    ],
    embedder: EmbedderOption = None,
    out: Annotated[
        Path | None, typer.Option(file_okay=False, help="[default: where this agent looks first]")
    ] = None,
    half: Annotated[int | None, typer.Option(min=0, max=1, help="Use only this half of the people.")] = None,
    seed: SeedOption = 0,
    cache: CacheOption = None,
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """Fit an embedder's iconicity twin and calibration."""
    settings = _with_embedder(prepare(config, device=device), embedder)

    from visitant.engine import trained_folder
    from visitant.lab import train as training
    from visitant.lab.remembering import remembering_vision
    from visitant.lab.samples import find_shots, half_of, mixed_samples

    shots = [shot for folder in folders for shot in find_shots(folder) if half in (None, half_of(shot.name))]
    training.check_enough(shot.name for shot in shots if not shot.video)
    vision, model = remembering_vision(settings, cache)
    fit = training.train(mixed_samples(vision, shots, seed), seed)
    path = (out or trained_folder(settings)) / f"{model}.npz"
    training.save(fit, path)
    typer.echo(f"Fitted to {len(fit.people)} people, and saved as {path}")


@commands.command()
def evaluate(
    data: Annotated[Path, typer.Argument(help="Holds stills/, and any of tracks/, clips/ and the rest.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The report's folder.")] = Path("evaluation"),
    cross_validate: Annotated[
        bool, typer.Option("--cross-validate", help="Fit on each half of the people and report on the other.")
    ] = False,
    rounds: Annotated[int, typer.Option(min=1, help="How many galleries each video meets.")] = 4,
    only: Annotated[list[Study] | None, typer.Option(help="Run just this study; may be repeated.")] = None,
    embedder: EmbedderOption = None,
    seed: SeedOption = 0,
    cache: CacheOption = None,
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """Measure accuracy on labelled footage, and write a report."""
    if find_spec("matplotlib") is None:
        raise VisitantError("the report's plots need an extra; install visitant[lab]")
    settings = _with_embedder(prepare(config, device=device), embedder)

    from visitant.lab.evaluation import corpus, run

    out.mkdir(parents=True, exist_ok=True)
    folds = corpus.load_folds(data, settings, cross_validate, seed, cache)
    run.evaluate(data, folds, rounds, [study.value for study in only or ()], out)
    typer.echo(f"Wrote {out / 'report.html'} and {out / 'report.json'}")


@commands.command()
def bench(
    video: Annotated[
        Path | None, typer.Argument(help="[default: scenes made from --data, else the demo's]")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Make scenes from this folder, and enrol 50 of it."),
    ] = None,
    scene: Annotated[
        list[str] | None, typer.Option(help="A scene's name, or all. [default: busy, quiet]")
    ] = None,
    keep: Annotated[
        Path | None, typer.Option(file_okay=False, help="Keep the scenes here, for the next run.")
    ] = None,
    every_frame: Annotated[bool, typer.Option(help="Also measure the every_frame setting.")] = True,
    cameras: Annotated[
        int | None, typer.Option(min=1, max=256, help="Also play this many copies at once.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Report the median of this many.")] = 1,
    json: Annotated[bool, typer.Option("--json", help="Print JSON lines.")] = False,
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """Measure CPU per frame beside the OpenCV loop and decoding alone."""
    settings = prepare(config, device=device)

    from tempfile import TemporaryDirectory

    from visitant.lab import bench as benchmark
    from visitant.lab.scenes import make_scenes

    with TemporaryDirectory() as scratch:
        if video is None and data is None:
            from visitant.demo.video import make_video

            make_video(video := Path(scratch, "demo.mp4"))
        contest = benchmark.Bench(settings, data)
        for path in (
            [video]
            if video
            else make_scenes(scene or ["busy", "quiet"], data or Path(), keep or Path(scratch))
        ):
            measured = contest.measure(path, every_frame, cameras, rounds)
            typer.echo(measured.as_json() if json else measured.as_text())
