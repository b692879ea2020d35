"""From what a user typed to the one person it means."""

from collections.abc import Collection
from typing import NamedTuple

from visitant.errors import VisitantError
from visitant.people.names import clean_name, ids_for
from visitant.store.people import PersonRecord, name_key
from visitant.store.records import Records
from visitant.store.visits import VisitRecord
from visitant.text import printable


class NotFound(VisitantError):
    """No such person, photo or visit."""


def require(records: Records, person_id: str) -> PersonRecord:
    if person := records.people.get(person_id):
        return person
    raise NotFound(f'Nobody has the id "{printable(person_id)}".')


def require_visit(records: Records, visit_id: str) -> VisitRecord:
    if visit := records.visits.get(visit_id):
        return visit
    raise NotFound("That visit is not in the history. It may have expired.")


def find(records: Records, reference: str) -> PersonRecord:
    """The person with this id, or else with this name."""
    name = clean_name(reference)
    if person := records.people.get(name):
        return person
    namesakes = records.people.named(name)
    if len(namesakes) > 1:
        raise _ambiguous(namesakes)
    if namesakes:
        return namesakes[0]
    similar = " or ".join(f'"{each.name}"' for each in records.people.page(name, limit=3))
    advice = f"Did you mean {similar}?" if similar else "`visitant people` lists everyone."
    raise NotFound(f'Nobody enrolled has the name or id "{name}". {advice}')


class Place(NamedTuple):
    id: str
    is_new: bool


def match(records: Records, name: str, person_id: str | None, owners: Collection[str]) -> Place:
    """Whom photos under this name and id belong to. `owners` are those who already have some of them."""
    if person_id is None and (namesakes := records.people.named(name)):
        likely = [person for person in namesakes if person.id in owners] or namesakes
        if len(likely) > 1:
            raise _ambiguous(likely)
        return Place(likely[0].id, False)
    if person_id is None:
        return place(records, name, None, owners)
    other = _holder(records, person_id)
    if other and not _is_meant(other, name, owners):
        raise VisitantError(f'The id {person_id} belongs to "{other.name}". Give that name, or another id.')
    return Place(other.id, False) if other else Place(person_id, True)


def place(records: Records, name: str, wanted: str | None, owners: Collection[str]) -> Place:
    """The first of the name's ids that is free, or that this person already has."""
    holders = ((each, _holder(records, each)) for each in ids_for(name, wanted))
    return next(
        Place(person.id, False) if person else Place(each, True)
        for each, person in holders
        if person is None or _is_meant(person, name, owners)
    )


def unused_id(records: Records, name: str) -> str:
    return next(each for each in ids_for(name) if _holder(records, each) is None)


def _holder(records: Records, person_id: str) -> PersonRecord | None:
    current = records.people.current_ids([person_id]).get(person_id)
    return records.people.get(current) if current else None


def _is_meant(holder: PersonRecord, name: str, owners: Collection[str]) -> bool:
    """A shared photo shows that another name is only what they were called before a rename or a merge."""
    return holder.id in owners or name_key(holder.name) == name_key(name)


def _ambiguous(namesakes: list[PersonRecord]) -> VisitantError:
    ids = ", ".join(person.id for person in namesakes)
    return VisitantError(f'{len(namesakes)} people are called "{namesakes[0].name}". Give the id: {ids}.')
