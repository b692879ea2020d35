"""`people` and `forget`: listing and changing those who are enrolled."""

import os
from typing import Annotated

import typer

from visitant.cli import enroll, photos
from visitant.cli.options import ConfigOption, prepare
from visitant.cli.records import ACTOR, Who, Yes, confirm, open_records

people = typer.Typer(rich_markup_mode=None)
people.add_typer(photos.commands)
commands = typer.Typer()
commands.add_typer(enroll.commands)
commands.add_typer(people, name="people")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@commands.command()
def forget(who: Who, yes: Yes = False, config: ConfigOption = None) -> None:
    """Erase a person: their photos, embeddings and visits."""
    from visitant.cli.terminal import counted, say
    from visitant.people import editing, lookup

    settings = prepare(config)
    with open_records(settings) as records:
        person = lookup.find(records, who)
        what = f'"{person.name}" ({person.id}), with {counted(person.photos, "photo")} and all their visits'
        confirm(f"Erase {what}? This cannot be undone.", yes)
        editing.forget(records, person.id, ACTOR, settings.state)
    say(f"Forgot {what}.")


@people.callback(invoke_without_command=True)
def _people(context: typer.Context, as_json: AsJson = False, config: ConfigOption = None) -> None:
    """List the people who are enrolled, or change, export or import them."""
    if context.invoked_subcommand is None:
        list_people(as_json, config)
    elif config:
        os.environ["VISITANT_CONFIG"] = str(config)  # so that it counts before the subcommand too


@people.command("list")
def list_people(as_json: AsJson = False, config: ConfigOption = None) -> None:
    """List everyone. This is the default."""
    import json

    from visitant.cli.terminal import say, table
    from visitant.events import iso

    with open_records(prepare(config)) as records:
        everyone, seen = records.people.page(), records.visits.last_seen()
    if as_json:
        sightings = {person_id: last._asdict() for person_id, last in seen.items()}
        listed = [{**vars(each), "last_seen": sightings.get(each.id)} for each in everyone]
        print(json.dumps(listed, indent=2, default=iso))
    elif everyone:
        when = {each: f"{last.time.astimezone():%Y-%m-%d %H:%M} {last.camera}" for each, last in seen.items()}
        rows = [(p.id, p.photos, when.get(p.id, "-"), p.name + " (ignored)" * p.ignored) for p in everyone]
        table(("ID", "PHOTOS", "LAST SEEN", "NAME"), rows)
    else:
        say("Nobody is enrolled yet. Start with: visitant enroll --name NAME PHOTO...")


@people.command()
def rename(who: Who, new_name: str, config: ConfigOption = None) -> None:
    """Change a person's name. Their id stays."""
    from visitant.cli.terminal import say
    from visitant.people import editing, lookup

    with open_records(prepare(config)) as records:
        person = editing.rename(records, lookup.find(records, who).id, new_name, ACTOR)
    say(f'{person.id} is now called "{person.name}".')


@people.command()
def merge(
    who: Who,
    into: Annotated[str, typer.Argument(help="The name or id of the person who stays.")],
    yes: Yes = False,
    config: ConfigOption = None,
) -> None:
    """Give one person's photos and visits to another."""
    from visitant.cli.terminal import say
    from visitant.people import editing, lookup

    with open_records(prepare(config)) as records:
        gone, kept = lookup.find(records, who), lookup.find(records, into)
        what = f'"{gone.name}" ({gone.id}) into "{kept.name}" ({kept.id})'
        confirm(f"Merge {what}? This cannot be undone.", yes)
        editing.merge(records, gone.id, kept.id, ACTOR)
    say(f"Merged {what}.")


@people.command()
def ignore(
    who: Who,
    undo: Annotated[bool, typer.Option("--undo", help="Name them again.")] = False,
    config: ConfigOption = None,
) -> None:
    """Keep a person enrolled, but never name them."""
    from visitant.cli.terminal import say
    from visitant.people import editing, lookup

    with open_records(prepare(config)) as records:
        person = lookup.find(records, who)
        editing.set_ignored(records, person.id, not undo, ACTOR)
    say(f'"{person.name}" is {"no longer" if undo else "now"} ignored.')
