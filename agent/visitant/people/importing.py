"""Adds an exported gallery to the records. Importing it again changes nothing."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError

from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.people import lookup
from visitant.people.archive import INDEX, ArchivedPerson, Index
from visitant.people.crops import Sample, decode, keep, sample_of
from visitant.people.names import clean_id, clean_name
from visitant.store.records import Records

MAX_INDEX_BYTES = 100_000_000
MAX_CROP_BYTES = 200_000


@dataclass(frozen=True)
class Imported:
    name: str
    archived_id: str
    id: str | None
    """Another than the archive's when that is someone else's here. None when others have all their photos."""
    added: int
    """Photos that were not enrolled yet."""


def import_people(
    records: Records,
    engine: Engine,
    source: BinaryIO,
    actor: str,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Imported]:
    """The whole archive is checked before anything changes. Each person is then one transaction."""
    with _refusing_damage():
        archive = ZipFile(source)
        people = Index.model_validate_json(_member(archive, INDEX, MAX_INDEX_BYTES)).people
        for person in people:
            person.id, person.name = clean_id(person.id), clean_name(person.name)
            for photo in person.photos:
                decode(_member(archive, photo.file, MAX_CROP_BYTES))
    imported = []
    for person in people:
        samples = [sample_of(engine, decode(archive.read(each.file)), each.source) for each in person.photos]
        with records.transaction():
            imported.append(_add(records, engine.model, person, samples, actor))
        progress(len(imported), len(people))
    return imported


def _add(records: Records, model: str, person: ArchivedPerson, samples: list[Sample], actor: str) -> Imported:
    owners = [records.photos.owner_of(sample.crop) for sample in samples]
    person_id, is_new = lookup.place(records, person.name, person.id, set(filter(None, owners)))
    if is_new:
        if owners and all(owners):
            return Imported(person.name, person.id, None, 0)
        records.people.add(person_id, person.name, person.ignored, person.created)
    added = sum(
        keep(records, model, person_id, sample, photo.created) is not None
        for sample, photo in zip(samples, person.photos, strict=True)
    )
    if added or is_new:
        records.audit.log(actor, "import", person_id, added)
    return Imported(person.name, person.id, person_id, added)


def _member(archive: ZipFile, name: str, limit: int) -> bytes:
    with archive.open(name) as member:
        content = member.read(limit + 1)
    if len(content) > limit:
        raise VisitantError(f"The archive's {name} is over the limit of {limit:,} bytes.")
    return content


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise VisitantError(
            f"The archive's {INDEX} is damaged, or from a newer Visitant ({place}: {problem['msg']})."
        ) from None
    except (BadZipFile, KeyError, EOFError, OSError, RuntimeError, ValueError, zlib.error) as error:
        raise VisitantError(f"This is not a whole archive from `visitant people export` ({error}).") from None
