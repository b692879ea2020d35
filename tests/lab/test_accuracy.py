"""The regression gate: the shipped fit at default settings, on people whom it has not seen.

Everything is seeded. The bounds sit a little under what is measured on these small samples;
docs/accuracy.md has the full figures.
"""

import pytest

from visitant.config.settings import Settings
from visitant.engine import Engine, read_fit
from visitant.lab import degrade
from visitant.lab.evaluation import footage, trials
from visitant.lab.evaluation.corpus import Fold, Galleries
from visitant.lab.evaluation.pairs import pair_accuracy
from visitant.lab.remembering import remembering_vision
from visitant.lab.samples import Sample, find_shots, half_of, seeded
from visitant.lab.stills import Stills

pytestmark = pytest.mark.xdist_group("accuracy")


@pytest.fixture(scope="module")
def fold(data, models, tmp_path_factory):
    settings = Settings(models=models, state=tmp_path_factory.mktemp("state"), device="cpu")
    vision, model = remembering_vision(settings, None)
    tracks = [shot for shot in find_shots(data / "tracks") if half_of(shot.name) == 1]
    photos = [shot for shot in find_shots(data / "stills") if half_of(shot.name) == 1]
    names = {shot.name for shot in tracks} | {shot.name for shot in photos[:400]}
    stills = Stills.embed(vision, [shot for shot in photos if shot.name in names])
    samples = [Sample(shot, None, 1, 1) for shot in tracks[::2]]  # the pipeline does its own embedding
    return Fold("unseen", Engine(vision, model, read_fit(settings, model), settings), samples, [], stills)


def test_the_shipped_fit_has_not_seen_these_people(fold):
    assert all(map(fold.has_not_seen, fold.stills.photos))
    assert len(fold.engine.fit.people) > 1000


def test_tracks_against_stills(fold):
    player = trials.Player(fold)
    for size, rounds, right, stranger in (5, 10, 85, 79), (50, 6, 82, 69):
        found = trials.summary(player.play(size, rounds))
        assert found["enrolled: named right"].percent >= right
        assert found["enrolled: named wrong"].percent <= 0.5
        assert found["enrolled: called a stranger"].percent <= 9
        assert found["strangers: named"].percent <= 0.5
        assert found["strangers: called a stranger"].percent >= stranger


def test_small_faces_lose_names_but_gain_no_wrong_ones(fold):
    found = trials.summary(trials.Player(fold, degrade.small).play(50, rounds=3))
    assert found["strangers: named"].percent <= 0.5
    assert found["enrolled: named right"].percent >= 27


def test_clips(fold, data):
    found = footage.clip_summary(sorted(data.glob("clips/*/*.mp4")), [fold], rounds=1)
    assert found["with a wrong name"] == found["a stranger, then named"] == 0
    assert found["named right"] >= 0.7 * found["runs"] > 0
    assert found["median seconds from the clip's start to a name"] <= 0.5


def test_scenes(fold, data):
    engine, galleries = fold.engine.with_recognition(), Galleries(fold, seeded(0))
    engine.gallery = galleries.build(engine, galleries.names(50, [], []))
    doorway, room = (
        footage.scene_summary(data / "scenes" / name, engine) for name in ("doorway.mp4", "room.mp4")
    )
    assert 24 <= doorway["visits"] <= 30
    assert doorway["ended as strangers"] >= 20
    assert doorway["ever named"] == room["ever named"] == room["ended as strangers"] == 0


def test_the_standard_pairs(fold, data):
    assert pair_accuracy(data, fold.engine.vision) >= 99.2
