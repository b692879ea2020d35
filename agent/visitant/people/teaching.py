"""Teaches the gallery from a visit's picture. A new lesson on a visit replaces the one before."""

from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.people import editing
from visitant.people.crops import Sample, decode, keep, sample_of
from visitant.people.lookup import require, require_visit, unused_id
from visitant.people.names import clean_name
from visitant.store.corrections import Added
from visitant.store.records import Records
from visitant.store.visits import VisitRecord


def this_is(records: Records, engine: Engine, visit_id: str, person_id: str, actor: str) -> None:
    """The visit becomes that person's, and its picture one of their photos."""
    sample = _sample(records, engine, visit_id)
    with records.transaction():
        if (visit := _ended(records, visit_id)).corrected and visit.person and visit.person.id == person_id:
            return
        _revert(records, visit_id, actor)
        photo_id = _enrol(records, engine.model, require(records, person_id).id, sample, actor)
        records.corrections.apply(visit_id, person_id, Added(photo_id))
    records.erasures.scrub()


def this_is_someone_new(records: Records, engine: Engine, visit_id: str, name: str, actor: str) -> str:
    """Returns the new person's id."""
    name, sample = clean_name(name), _sample(records, engine, visit_id)
    with records.transaction():
        _revert(records, visit_id, actor)
        person_id = unused_id(records, name)
        records.people.add(person_id, name)
        photo_id = _enrol(records, engine.model, person_id, sample, actor)
        records.corrections.apply(visit_id, person_id, Added(photo_id, person_id))
    records.erasures.scrub()
    return person_id


def this_is_not_them(records: Records, visit_id: str, actor: str) -> None:
    """The visit becomes a stranger's, and any photo that was taught from it leaves the gallery."""
    with records.transaction():
        _revert(records, visit_id, actor)
        records.corrections.apply(visit_id, None, Added())
    records.erasures.scrub()


def undo(records: Records, visit_id: str, actor: str) -> None:
    """Puts back the agent's verdict. Someone new is forgotten, unless they have other photos by now."""
    with records.transaction():
        if not _ended(records, visit_id).corrected:
            raise VisitantError("That visit has not been corrected, so there is nothing to undo.")
        _revert(records, visit_id, actor)
    records.erasures.scrub()


def _ended(records: Records, visit_id: str) -> VisitRecord:
    visit = require_visit(records, visit_id)
    if visit.reason is None:
        raise VisitantError("That visit is still going on. Try again when it has ended.")
    return visit


def _sample(records: Records, engine: Engine, visit_id: str) -> Sample:
    picture = records.visits.picture(_ended(records, visit_id).id)
    if picture is None:
        raise VisitantError("That visit has no picture to learn from.")
    sample = sample_of(engine, decode(picture))
    if engine.poor(sample.descriptor):
        raise VisitantError("That visit's picture is too poor to learn from. Use a clearer one.")
    return sample


def _enrol(records: Records, model: str, person_id: str, sample: Sample, actor: str) -> int | None:
    if (owner := records.photos.owner_of(sample.crop)) and owner != person_id:
        raise VisitantError(f'That picture is already enrolled as "{require(records, owner).name}".')
    if photo_id := keep(records, model, person_id, sample):
        records.audit.log(actor, "enroll", person_id, 1)
    return photo_id


def _revert(records: Records, visit_id: str, actor: str) -> None:
    added = records.corrections.revert(_ended(records, visit_id).id) or Added()
    if added.photo_id:
        editing.remove_photo(records, added.photo_id, actor)
    if added.new_person_id and not require(records, added.new_person_id).photos:
        editing.erase(records, added.new_person_id, actor)
