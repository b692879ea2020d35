"""People: listing, changing, merging and forgetting them."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query
from pydantic import Field

from visitant.events import Person, Timestamp
from visitant.people import editing, lookup
from visitant.people.review import Concern, review
from visitant.store.people import PersonRecord
from visitant.web.api.common import ID, TEXT, Caller, Model, PathId, TheSite, change
from visitant.web.site import Site

router = APIRouter(prefix="/people")


class Photo(Model):
    id: int
    created: Timestamp
    iconicity: float | None
    concern: Concern | None


class LastSeen(Model):
    camera: str
    time: Timestamp


class Profile(Model):
    id: str
    name: str
    ignored: bool
    created: Timestamp
    disputed: bool
    """Their photos show two faces about equally, so they are never named."""
    last_seen: LastSeen | None
    photos: list[Photo]


class People(Model):
    people: list[Profile]
    next: str | None
    """The `cursor` of the following page."""
    total: int
    """Of everyone, whatever the search."""


class Changes(Model):
    name: str | None = None
    ignored: bool | None = None


class Merge(Model):
    into: str = Field(pattern=ID)
    """The id of the person who stays."""


def _profiles(site: Site, people: list[PersonRecord]) -> list[Profile]:
    ids, enrolled, gallery = [person.id for person in people], site.enrolled(), site.engine.gallery
    stored, seen = site.records.photos.of_all(ids), site.records.visits.last_seen(ids)
    wanted = [photo.id for photo in stored]
    concerns = {concern.photo_id: concern for concern in review(site.engine, enrolled, wanted)}
    rows = enrolled.rows(wanted)  # the stored iconicity goes stale when the twin is trained again
    scores = site.engine.iconicity(enrolled.embeddings[rows]).tolist()
    iconicity = {enrolled.photo_ids[row]: score for row, score in zip(rows, scores, strict=True)}
    disputed = {gallery.members[index].id for index in np.flatnonzero(gallery.disputed)}
    photos: dict[str, list[Photo]] = {each: [] for each in ids}
    for each in stored:
        photos[each.person_id].append(
            Photo(
                id=each.id,
                created=each.created,
                iconicity=iconicity.get(each.id),
                concern=concerns.get(each.id),
            )
        )
    return [
        Profile(
            **{**vars(person), "photos": photos[person.id]},
            disputed=person.id in disputed,
            last_seen=LastSeen.model_validate(seen[person.id]) if person.id in seen else None,
        )
        for person in people
    ]


@router.get("")
def list_people(
    site: TheSite,
    search: Annotated[str, Query(max_length=200, pattern=TEXT, description="Part of a name or an id.")] = "",
    cursor: Annotated[str | None, Query(max_length=300, pattern=TEXT)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 48,
) -> People:
    """In order of name."""
    person_id, _, name = (cursor or "").partition(".")
    found = site.records.people.page(search, Person(id=person_id, name=name) if cursor else None, limit + 1)
    last = found[limit - 1] if len(found) > limit else None
    return People(
        people=_profiles(site, found[:limit]),
        next=f"{last.id}.{last.name}" if last else None,
        total=site.records.people.count(),
    )


@router.get("/{person_id}")
def get_person(site: TheSite, person_id: PathId) -> Profile:
    return _profiles(site, [lookup.require(site.records, person_id)])[0]


@router.patch("/{person_id}", status_code=204)
async def change_person(site: TheSite, caller: Caller, person_id: PathId, changes: Changes) -> None:
    """Renames them, or marks them as ignored: enrolled, but never named."""

    def apply() -> None:
        with site.records.transaction():
            lookup.require(site.records, person_id)
            if changes.name is not None:
                editing.rename(site.records, person_id, changes.name, caller.id)
            if changes.ignored is not None:
                editing.set_ignored(site.records, person_id, changes.ignored, caller.id)

    await change(site, apply)


@router.post("/{person_id}/merge", status_code=204)
async def merge_person(site: TheSite, caller: Caller, person_id: PathId, merge: Merge) -> None:
    """Gives their photos and visits to another. It cannot be undone."""
    await change(site, lambda: editing.merge(site.records, person_id, merge.into, caller.id))


@router.delete("/{person_id}", status_code=204)
async def forget_person(site: TheSite, caller: Caller, person_id: PathId) -> None:
    """Erases their photos, embeddings and visits, as `visitant forget` does."""
    await change(site, lambda: editing.forget(site.records, person_id, caller.id, site.settings.state))
