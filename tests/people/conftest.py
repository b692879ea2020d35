import io

import PIL.Image
import pytest

from tests.support.records import database_url, postgres, records  # noqa: F401
from visitant.people.enrolment import enrol
from visitant.people.files import Applicant, File
from visitant.store.records import Records


@pytest.fixture
def local(tmp_path):
    """Records on SQLite only, where the kind of database makes no difference."""
    with Records.open(tmp_path / "state") as opened:
        yield opened


@pytest.fixture(scope="session")
def faces(data):
    """Three photos each of three people."""
    names = "Aaron_Peirsol", "Angela_Bassett", "Alejandro_Toledo"
    return [sorted((data / "stills" / name).iterdir())[:3] for name in names]


@pytest.fixture
def add(engine):
    """Enrols paths, bytes or Pillow images."""

    def run(into, name, *contents, id=None, face=None):
        files = [File(f"file{number}", _content(each), face) for number, each in enumerate(contents)]
        return enrol(into, engine, Applicant(name, files, id), "test")

    return run


def _content(given):
    if not isinstance(given, PIL.Image.Image):
        return given
    given.save(stream := io.BytesIO(), "JPEG", quality=95)
    return stream.getvalue()
