"""Enrols one person from their photos and videos."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.people import lookup
from visitant.people.crops import Sample, keep, sample_of
from visitant.people.faces import face_of
from visitant.people.files import Applicant, File, Unusable
from visitant.people.images import NotAPhoto
from visitant.people.names import clean_id, clean_name
from visitant.people.videos import samples_of_video
from visitant.store.faults import StoreError
from visitant.store.records import Records


@dataclass(frozen=True)
class Outcome:
    """What became of one file."""

    label: str
    status: Literal["enrolled", "already enrolled", "left out"]
    reason: str = ""
    photo_ids: tuple[int, ...] = ()


@dataclass(frozen=True)
class Enrolment:
    person_id: str | None
    """None when they are not enrolled, since no file could be used."""
    outcomes: list[Outcome]


@dataclass(frozen=True)
class Examined:
    """What one file offers: faces to enrol, or else the id of whoever has it already, or else a fault."""

    label: str
    samples: list[Sample] = field(default_factory=list)
    owner: str | None = None
    fault: str = ""


def enrol(
    records: Records,
    engine: Engine,
    applicant: Applicant,
    actor: str,
    progress: Callable[[], None] = lambda: None,
) -> Enrolment:
    """Adds the usable files in one transaction, and calls `progress` after examining each.

    Only a fault of the database is raised. Any other is the reason in a file's outcome.
    """
    examined = []
    for file in applicant.files:
        examined.append(examine(records, engine, file))
        progress()
    try:
        return admit(records, engine.model, applicant.name, applicant.id, examined, actor)
    except StoreError:
        raise
    except VisitantError as error:
        return Enrolment(None, [Outcome(each.label, "left out", str(error)) for each in examined])


def examine(records: Records, engine: Engine, file: File) -> Examined:
    """The slow half of enrolment, which changes nothing."""
    try:
        source = file.digest()
        if file.face is None and (owner := records.photos.owner_of_source(source)):
            return Examined(file.label, owner=owner)
        with file.open() as stream:
            try:
                sample = sample_of(engine, face_of(engine, stream, file.face), source)
            except NotAPhoto:
                return Examined(file.label, samples_of_video(engine, stream, source))
        if engine.poor(sample.descriptor):
            raise Unusable("too poor; use a sharp, well-lit photo from the front")
        return Examined(file.label, [sample])
    except Unusable as error:
        return Examined(file.label, fault=str(error))


def admit(
    records: Records, model: str, name: str, person_id: str | None, examined: list[Examined], actor: str
) -> Enrolment:
    """Adds the faces to the person whom the name and id mean, who is created only if there is one to add."""
    name, person_id = clean_name(name), clean_id(person_id) if person_id is not None else None
    with records.transaction():
        owners = [each.owner or _owner(records, each.samples) for each in examined]
        person_id, is_new = lookup.match(records, name, person_id, set(filter(None, owners)))
        if is_new and any(each.samples and not owner for each, owner in zip(examined, owners, strict=True)):
            records.people.add(person_id, name)
        elif is_new:
            person_id = None
        outcomes = [_add(records, model, person_id, each) for each in examined]
        if added := sum(len(outcome.photo_ids) for outcome in outcomes):
            records.audit.log(actor, "enroll", person_id, added)
        return Enrolment(person_id, outcomes)


def _owner(records: Records, samples: list[Sample]) -> str | None:
    return next(filter(None, (records.photos.owner_of(sample.crop) for sample in samples)), None)


def _add(records: Records, model: str, person_id: str | None, file: Examined) -> Outcome:
    if owner := file.owner or _owner(records, file.samples):
        if owner == person_id:
            return Outcome(file.label, "already enrolled")
        other = lookup.require(records, owner)
        return Outcome(file.label, "left out", f'already enrolled as "{other.name}" ({other.id})')
    if file.fault or person_id is None:
        return Outcome(file.label, "left out", file.fault)
    photo_ids = [keep(records, model, person_id, sample) for sample in file.samples]
    return Outcome(file.label, "enrolled", photo_ids=tuple(filter(None, photo_ids)))
