"""`login` and `token`: the ways in to the console and the API."""

from typing import Annotated

import typer

from visitant.cli.options import ConfigOption, prepare
from visitant.cli.records import open_records

commands = typer.Typer()
token = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="Make, list and revoke API tokens.")
commands.add_typer(token, name="token")


@commands.command()
def login(
    read_only: Annotated[bool, typer.Option("--read-only", help="Let the browser change nothing.")] = False,
    url: Annotated[
        str | None,
        typer.Option(help="The console's address, as the browser reaches it. [default: the agent's]"),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Print a link that logs one browser in to the console, within the hour."""
    from visitant.web.links import console_url, login_link

    settings = prepare(config)
    with open_records(settings) as records:
        print(login_link(records, url or console_url(settings), "read" if read_only else "admin"))


@token.command()
def create(
    label: Annotated[str, typer.Argument(help="What it is for.")] = "",
    admin: Annotated[bool, typer.Option("--admin", help="Let it make changes. [default: read-only]")] = False,
    config: ConfigOption = None,
) -> None:
    """Print a new token, and nothing else, on stdout."""
    from visitant.people.access import create_token

    with open_records(prepare(config)) as records:
        made, secret = create_token(records, "admin" if admin else "read", label)
    print(secret)
    kind = "An admin token" if admin else "A read-only token (--admin makes one that can enrol and erase)"
    typer.echo(f"{kind}, with the id {made.id}. It is not shown again.", err=True)


@token.command("list")
def list_tokens(config: ConfigOption = None) -> None:
    """List tokens, unused login links, and browsers that are logged in."""
    from visitant.cli.terminal import table

    with open_records(prepare(config)) as records:
        valid = records.tokens.valid()
    rows = [(t.id, t.kind, t.role, f"{t.created.astimezone():%Y-%m-%d %H:%M}", t.label) for t in valid]
    table(("ID", "KIND", "ROLE", "CREATED", "LABEL"), rows)


@token.command()
def revoke(
    token_id: Annotated[str, typer.Argument(metavar="ID", help="From `visitant token list`.")],
    config: ConfigOption = None,
) -> None:
    """Revoke a token or a link, or log a browser out."""
    from visitant.people.access import revoke_token

    with open_records(prepare(config)) as records:
        revoke_token(records, token_id)
    print("Revoked.")
