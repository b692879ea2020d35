"""`enroll`, `people` and `forget`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from visitant.cli.options import ConfigOption, DeviceOption, prepare
from visitant.errors import VisitantError

if TYPE_CHECKING:
    from visitant.config.settings import Settings
    from visitant.store.records import Records

ACTOR = "cli"

commands = typer.Typer()
people = typer.Typer(rich_markup_mode=None)
commands.add_typer(people, name="people")

Who = Annotated[str, typer.Argument(metavar="NAME", help="A person's name or id.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def _open(settings: "Settings") -> "Records":
    from visitant.store.records import Records

    return Records.open(settings.state, settings.database)


def _confirm(question: str, yes: bool) -> None:
    if not yes and sys.stdin and sys.stdin.isatty():
        typer.confirm(question, abort=True, err=True)


@contextmanager
def _new_private_file(path: Path) -> Iterator[BinaryIO]:
    """Never replaces a file, and leaves none behind when it fails."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise VisitantError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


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
    with _open(settings) as records:
        enrol_all(records, Engine.load(settings), intakes, ACTOR)


@commands.command()
def forget(who: Who, yes: Yes = False, config: ConfigOption = None) -> None:
    """Erase a person: their photos, embeddings and visits."""
    from visitant.cli.terminal import counted, say
    from visitant.people import editing, lookup

    settings = prepare(config)
    with _open(settings) as records:
        person = lookup.find(records, who)
        what = f'"{person.name}" ({person.id}), with {counted(person.photos, "photo")} and all their visits'
        _confirm(f"Erase {what}? This cannot be undone.", yes)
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

    with _open(prepare(config)) as records:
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

    with _open(prepare(config)) as records:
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

    with _open(prepare(config)) as records:
        gone, kept = lookup.find(records, who), lookup.find(records, into)
        what = f'"{gone.name}" ({gone.id}) into "{kept.name}" ({kept.id})'
        _confirm(f"Merge {what}? This cannot be undone.", yes)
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

    with _open(prepare(config)) as records:
        person = lookup.find(records, who)
        editing.set_ignored(records, person.id, not undo, ACTOR)
    say(f'"{person.name}" is {"no longer" if undo else "now"} ignored.')


@people.command()
def photos(
    who: Who,
    save: Annotated[Path | None, typer.Option(help="A folder to write the face crops to.")] = None,
    config: ConfigOption = None,
) -> None:
    """List a person's photos."""
    from visitant.cli.terminal import table
    from visitant.people import lookup

    with _open(prepare(config)) as records:
        theirs = records.photos.of(lookup.find(records, who).id)
        if save:
            for photo_id, crop in records.photos.crops([photo.id for photo in theirs]).items():
                with _new_private_file(save / f"{photo_id}.png") as file:
                    file.write(crop.png)
    rows = [
        (
            p.id,
            f"{p.created.astimezone():%Y-%m-%d %H:%M}",
            "-" if p.iconicity is None else f"{p.iconicity:.2f}",
        )
        for p in theirs
    ]
    table(("PHOTO", "ENROLLED", "ICONICITY"), rows)


@people.command()
def remove_photo(
    photo: Annotated[int, typer.Argument(help="Its number, from `visitant people photos NAME`.")],
    config: ConfigOption = None,
) -> None:
    """Remove one photo."""
    from visitant.cli.terminal import counted, say
    from visitant.people import editing

    with _open(prepare(config)) as records:
        owner = editing.remove_photo(records, photo, ACTOR)
    say(f'Removed photo {photo}. "{owner.name}" has {counted(owner.photos, "photo")} left.')


@people.command()
def export(
    archive: Annotated[Path, typer.Argument(help="The ZIP file to create.")],
    person: Annotated[str | None, typer.Option(help="Only this name or id, with their visits too.")] = None,
    config: ConfigOption = None,
) -> None:
    """Write people and their face crops to an archive."""
    from visitant.cli.terminal import counted, say
    from visitant.people import lookup
    from visitant.people.exporting import export_people

    with _open(prepare(config)) as records:
        person_id = None if person is None else lookup.find(records, person).id
        with _new_private_file(archive) as file:
            index = export_people(records, file, ACTOR, person_id)
    say(f"Exported {counted(len(index.people), 'person', 'people')} to {archive}. It is not encrypted.")


@people.command("import")
def import_(
    archive: Annotated[typer.FileBinaryRead, typer.Argument(help="From `visitant people export`.")],
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """Add the people in an archive."""
    from visitant.cli.terminal import counted, progress, say, warn
    from visitant.engine import Engine
    from visitant.people.importing import import_people

    settings = prepare(config, device=device)
    with _open(settings) as records:
        engine = Engine.load(settings)
        with progress("Importing") as show:
            imported = import_people(records, engine, archive, ACTOR, show)
    for each in imported:
        if each.id is None:
            warn(f'"{each.name}" was left out: all their photos are already enrolled as someone else')
        elif each.id != each.archived_id:
            warn(f'"{each.name}" has the id {each.id} here, not {each.archived_id}')
    photos = counted(sum(each.added for each in imported), "new photo")
    present = counted(sum(each.id is not None for each in imported), "person", "people")
    say(f"Imported {present}, with {photos}.")
