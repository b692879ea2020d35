import pytest

from tests.support.people import enrol, photos_of, unseen_people
from tests.visits.stage import Actor


@pytest.fixture
def cast(engine, data):
    """Ada and Bob are enrolled, from other photos than they act with. Eve is not."""
    folders = unseen_people(data, 5, 5)
    del folders[2:4]  # these two faintly resemble Ada or Bob
    actors = [
        Actor(engine, name, photos_of(folder))
        for name, folder in zip(("ada", "bob", "eve"), folders, strict=True)
    ]
    enrol(engine, {actor.name: actor.enrolled for actor in actors[:2]})
    return actors
