"""`enroll`."""

from pathlib import Path
from typing import Annotated

import typer

from visitant.cli.options import ConfigOption, DeviceOption, prepare
from visitant.cli.records import ACTOR, open_records

commands = typer.Typer()


@commands.command()
def enroll(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH",
            help="A folder with a folder of photos for each person, or a CSV of id, name and photo. "
            "With --name: that person's photos or short videos.",
            readable=False,
        ),
    ],
    name: Annotated[str | None, typer.Option(help="The one person that the files show.")] = None,
    person_id: Annotated[str | None, typer.Option("--id", help="Their id. [default: from the name]")] = None,
    face: Annotated[
        int | None, typer.Option(min=1, help="Which face of a group, from 1 at the left.")
    ] = None,
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """Enrol people from photos or short videos."""
    from visitant.cli.enrolling import enrol_all, gather
    from visitant.engine import Engine

    settings = prepare(config, device=device)
    intakes = gather(paths, name, person_id, face)
    with open_records(settings) as records:
        enrol_all(records, Engine.load(settings), intakes, ACTOR)
