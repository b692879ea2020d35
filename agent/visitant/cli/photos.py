"""The `people` commands that deal in photos: listing, removing, exporting and importing them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from visitant.cli.options import ConfigOption, DeviceOption, prepare
from visitant.cli.records import ACTOR, Who, open_records
from visitant.errors import VisitantError

commands = typer.Typer()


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
def photos(
    who: Who,
    save: Annotated[Path | None, typer.Option(help="A folder to write the face crops to.")] = None,
    config: ConfigOption = None,
) -> None:
    """List a person's photos."""
    from visitant.cli.terminal import table
    from visitant.people import lookup

    with open_records(prepare(config)) as records:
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


@commands.command()
def remove_photo(
    photo: Annotated[int, typer.Argument(help="Its number, from `visitant people photos NAME`.")],
    config: ConfigOption = None,
) -> None:
    """Remove one photo."""
    from visitant.cli.terminal import counted, say
    from visitant.people import editing

    with open_records(prepare(config)) as records:
        owner = editing.remove_photo(records, photo, ACTOR)
    say(f'Removed photo {photo}. "{owner.name}" has {counted(owner.photos, "photo")} left.')


@commands.command()
def export(
    archive: Annotated[Path, typer.Argument(help="The ZIP file to create.")],
    person: Annotated[str | None, typer.Option(help="Only this name or id, with their visits too.")] = None,
    config: ConfigOption = None,
) -> None:
    """Write people and their face crops to an archive."""
    from visitant.cli.terminal import counted, say
    from visitant.people import lookup
    from visitant.people.exporting import export_people

    with open_records(prepare(config)) as records:
        person_id = None if person is None else lookup.find(records, person).id
        with _new_private_file(archive) as file:
            index = export_people(records, file, ACTOR, person_id)
    say(f"Exported {counted(len(index.people), 'person', 'people')} to {archive}. It is not encrypted.")


@commands.command("import")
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
    with open_records(settings) as records:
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
