"""Ids, which go into topics and metric labels as they are."""

import hashlib
import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator

MAX_LENGTH = 64


def _checked(text: str) -> str:
    if not re.fullmatch(rf"[a-z0-9_-]{{1,{MAX_LENGTH}}}", text):
        raise ValueError(f"an id is 1 to {MAX_LENGTH} of the characters a-z, 0-9, _ and -")
    return text


Id = Annotated[str, AfterValidator(_checked)]


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:6]


def id_from(text: str) -> str:
    """A readable id, or a hash where the text has nothing that an id can hold."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.sub(r"[^a-z0-9_]+", "-", plain)[: MAX_LENGTH - 7].strip("-") or short_hash(text)
