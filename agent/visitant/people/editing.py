"""Changes to people who are enrolled. Each is one transaction, and is logged under `actor`."""

from pathlib import Path

from visitant.errors import VisitantError
from visitant.people.lookup import NotFound, require
from visitant.people.names import clean_name
from visitant.store.faults import StoreError
from visitant.store.journal import forget_in_journal
from visitant.store.people import PersonRecord
from visitant.store.records import Records

_MAX_PHOTO_ID = 2**31 - 1


def rename(records: Records, person_id: str, name: str, actor: str) -> PersonRecord:
    with records.transaction():
        records.people.rename(require(records, person_id).id, clean_name(name))
        records.audit.log(actor, "rename", person_id)
        return require(records, person_id)


def set_ignored(records: Records, person_id: str, ignored: bool, actor: str) -> None:
    with records.transaction():
        records.people.set_ignored(require(records, person_id).id, ignored)
        records.audit.log(actor, "ignore" if ignored else "unignore", person_id)


def merge(records: Records, person_id: str, into: str, actor: str) -> PersonRecord:
    """The second person takes the first's photos and visits, and keeps their own name and id."""
    if person_id == into:
        raise VisitantError("Those are the same person. Give two different people to merge.")
    with records.transaction():
        merged = require(records, person_id)
        records.people.merge(person_id, require(records, into).id)
        records.audit.log(actor, "merge", into, merged.photos)
        return require(records, into)


def remove_photo(records: Records, photo_id: int, actor: str) -> PersonRecord:
    """Returns its owner, who stays enrolled even with no photo left."""
    with records.transaction():
        owner = records.photos.remove(photo_id) if 0 < photo_id <= _MAX_PHOTO_ID else None
        if owner is None:
            raise NotFound(f"There is no photo number {photo_id}. `visitant people photos NAME` lists them.")
        records.audit.log(actor, "remove_photo", owner, 1)
        return require(records, owner)


def forget(records: Records, person_id: str, actor: str, state: Path) -> None:
    """Erases the person from the records and from the journal in `state`. Other agents follow the marker."""
    with records.transaction():
        erase(records, person_id, actor)
    try:
        forget_in_journal(state, records.erasures)
        records.erasures.scrub()
    except StoreError as error:
        raise VisitantError(
            f"They are forgotten, but traces remain in the files until the agent next starts. {error}"
        ) from None


def erase(records: Records, person_id: str, actor: str) -> None:
    """The part of `forget` that can join a transaction. Scrub the records after that has ended."""
    records.audit.log(actor, "forget", None, require(records, person_id).photos)
    records.erasures.erase(person_id)
