"""What the commands that work on the records share."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from visitant.config.settings import Settings
    from visitant.store.records import Records

ACTOR = "cli"

Who = Annotated[str, typer.Argument(metavar="NAME", help="A person's name or id.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def open_records(settings: "Settings") -> "Records":
    from visitant.store.records import Records

    return Records.open(settings.state, settings.database)


def confirm(question: str, yes: bool) -> None:
    if not yes and sys.stdin and sys.stdin.isatty():
        typer.confirm(question, abort=True, err=True)
