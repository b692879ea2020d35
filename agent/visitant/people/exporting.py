"""Writes the gallery, or all that is held about one person, as an archive."""

from typing import BinaryIO
from zipfile import ZipFile

from pydantic_core import to_json

from visitant.people.archive import INDEX, ArchivedPerson, ArchivedPhoto, Index
from visitant.people.lookup import require
from visitant.store.people import PersonRecord
from visitant.store.records import Records
from visitant.store.visits import VisitFilter


def export_people(records: Records, target: BinaryIO, actor: str, person_id: str | None = None) -> Index:
    """Embeddings are not written: any model makes its own from the crops."""
    people = [require(records, person_id)] if person_id else records.people.page()
    records.audit.log(actor, "export", person_id, sum(person.photos for person in people))
    with ZipFile(target, "w") as archive:
        index = Index(visitant_gallery=1, people=[_write(records, archive, person) for person in people])
        archive.writestr(INDEX, index.model_dump_json(indent=1))
        if person_id:
            _write_visits(records, archive, person_id)
    return index


def _write(records: Records, archive: ZipFile, person: PersonRecord) -> ArchivedPerson:
    created = {photo.id: photo.created for photo in records.photos.of(person.id)}
    photos = []
    for photo_id, crop in sorted(records.photos.crops(created).items()):
        file = f"photos/{person.id}/{photo_id}.png"
        archive.writestr(file, crop.png)
        photos.append(ArchivedPhoto(file=file, source=crop.source, created=created[photo_id]))
    return ArchivedPerson(**{**vars(person), "photos": photos})


def _write_visits(records: Records, archive: ZipFile, person_id: str) -> None:
    visits = list(records.visits.each(VisitFilter(person_id=person_id)))
    archive.writestr("visits.json", to_json(visits, indent=1))
    for visit in visits:
        if visit.has_picture and (picture := records.visits.picture(visit.id)):
            extension = "png" if picture.startswith(b"\x89PNG") else "jpg"
            archive.writestr(f"visits/{visit.id}.{extension}", picture)
