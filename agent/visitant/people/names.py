"""People's names, in any script, and the ids made from them."""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Iterator

from visitant.errors import VisitantError
from visitant.store.people import name_key
from visitant.text import printable

MAX_NAME = 200
MAX_ID = 64

# Control characters, undecodable bytes, and the overrides that reorder the text around them.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_LATIN = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS )?([A-Z]{1,2})\b")


def clean_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    if not name_key(name):
        raise VisitantError("The name is empty.")
    if len(name) > MAX_NAME:
        raise VisitantError(f"The name is longer than {MAX_NAME} characters.")
    if _UNSAFE.search(name):
        raise VisitantError(
            f'The name "{printable(name)}" has control characters or is not UTF-8. Retype it.'
        )
    return name


def clean_id(text: str) -> str:
    person_id = text.strip().lower()
    if not re.fullmatch(rf"[a-z0-9_-]{{1,{MAX_ID}}}", person_id):
        raise VisitantError(
            f'"{printable(text[:80])}" cannot be an id. Use up to {MAX_ID} of a-z, 0-9, "_" and "-".'
        )
    return person_id


def ids_for(name: str, wanted: str | None = None) -> Iterator[str]:
    """Ids for someone of this name, best first; the later ones are for when the earlier are taken."""
    key = name_key(name)
    suffix = hashlib.sha256(key.encode()).hexdigest()[:6]
    latin = "".join(map(_latin, unicodedata.normalize("NFKD", key)))
    stem = "-".join(re.findall(r"[a-z0-9]+", latin))[:48].rstrip("-")
    if wanted:
        yield wanted
    elif stem and not re.search(r"[^\W\x00-\x7f]", latin):  # no letter was lost
        yield stem
    hashed = f"{(wanted or stem or 'person')[:48]}-{suffix}"
    yield hashed
    yield from (f"{hashed}-{number}" for number in itertools.count(2))


def _latin(character: str) -> str:
    """Drops accents and apostrophes, and spells such letters as ø, ł and æ in ASCII."""
    if unicodedata.combining(character) or character in "'’ʼ":
        return ""
    spelled = _LATIN.match(unicodedata.name(character, ""))
    return spelled[1].lower() if spelled else character
