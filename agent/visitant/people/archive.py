"""The format of an exported gallery: a ZIP of `people.json` and the face crops that it lists."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field

INDEX = "people.json"


class ArchivedPhoto(BaseModel):
    file: str
    source: str = Field(pattern=r"^[0-9a-f]{64}$")
    created: AwareDatetime


class ArchivedPerson(BaseModel):
    id: str
    name: str
    ignored: bool
    created: AwareDatetime
    photos: list[ArchivedPhoto]


class Index(BaseModel):
    visitant_gallery: Literal[1]
    people: list[ArchivedPerson]
