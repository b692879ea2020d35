"""Real people's photos, and made-up embeddings."""

import numpy as np

from visitant.identity.gallery import Member
from visitant.identity.vectors import unit
from visitant.lab.samples import half_of, read_picture


def unseen_people(data, photos, count):
    """The folders of people with that many photos, whom the shipped fit has not seen."""
    folders = (path for path in sorted((data / "stills").iterdir()) if half_of(path.name) == 1)
    return [folder for folder in folders if len(list(folder.iterdir())) >= photos][:count]


def photos_of(folder):
    return [read_picture(path) for path in sorted(folder.iterdir())]


def enrol(engine, photos_by_name, ignored=()):
    crops = [
        (at, engine.portraits(photo)[0].crop)
        for at, own in enumerate(photos_by_name.values())
        for photo in own
    ]
    members = [Member(name, name, name in ignored) for name in photos_by_name]
    embeddings = [each.embedding for each in engine.describe([crop for _, crop in crops])]
    engine.gallery = engine.build_gallery(members, np.array(embeddings), [at for at, _ in crops])


def directions(rng, count, dimension=128):
    return unit(rng.standard_normal((count, dimension)))


def near(rng, direction, cosine):
    """Another direction at about that cosine."""
    other = directions(rng, 1, len(direction))[0]
    other = unit(other - (other @ direction) * direction)
    return cosine * direction + np.sqrt(1 - cosine**2) * other
