"""The `visitant` command. Commands import what they need when they run, so that `--help` is quick."""

import sys
from typing import Annotated

import typer

from visitant.cli import access, doctor, lab, people, service
from visitant.errors import VisitantError

app = typer.Typer(
    help="Watch cameras and tell other software who is there.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in (service, people, access, doctor, lab):
    app.add_typer(group.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"visitant {version('visitant')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except VisitantError as error:
        sys.exit(f"error: {error}")
