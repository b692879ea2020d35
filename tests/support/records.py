"""Fixtures and sample data for the records. A conftest imports the fixtures that it wants."""

import hashlib
import random
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import SecretStr

from tests.support.postgres import Postgres
from visitant.events import Event
from visitant.store.photos import Crop
from visitant.store.records import Records

START = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    if request.param == "postgres":
        return SecretStr(request.getfixturevalue("postgres").empty_database())
    return None


@pytest.fixture
def records(tmp_path, database_url):
    """Empty, on each kind of database."""
    with Records.open(tmp_path / "state", database_url) as opened:
        yield opened


def noise_crop(seed, size=25_000):
    content = random.Random(seed).randbytes(size)
    digest = hashlib.sha256(content).hexdigest()
    return Crop(content, digest, f"file-{digest}")


def visit_event(visit, person=None, *, seq=1, type="ended", second=0, since=None, **changes):
    since = since or START + timedelta(seconds=second)
    fields = {
        "id": f"{visit}-{seq}",
        "seq": seq,
        "type": type,
        "time": since + timedelta(seconds=1),
        "agent": "box",
        "camera": "door",
        "visit": visit,
        "since": since,
        "verdict": "known" if person else "stranger",
        "person": person and {"id": person, "name": "As the event had it"},
        "confidence": 0.99,
        "box": (1, 2, 3, 4),
        "frame_size": (640, 480),
        "zones": ("porch",),
        "frames": {"seen": 4, "used": 2},
        "reason": "left" if type == "ended" else None,
    }
    return Event(**fields | changes)


def traces(folder, *needles):
    """Those of the needles that are in any file under the folder."""
    content = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return [each for each in needles if (each.encode() if isinstance(each, str) else each) in content]


def pieces(blobs):
    """Short runs of bytes from all over each, since a database splits a long value between its pages."""
    return [blob[start : start + 24] for blob in blobs for start in range(64, len(blob) - 64, 400)]
