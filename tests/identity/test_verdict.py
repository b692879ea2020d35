import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.people import directions, near
from visitant.config.recognition import Recognition
from visitant.identity.evidence import Evidence
from visitant.identity.fit import Fit
from visitant.identity.gallery import Gallery, Member
from visitant.identity.verdict import judge
from visitant.vision.manifest import SHIPPED

FIT = Fit.from_arrays(np.load(next(SHIPPED.glob("sface-*.npz"))))
SEEDS = st.integers(0, 2**32)


def gallery_of(people, ignored=(), **settings):
    members = [Member(name, name, name in ignored) for name in people]
    owners = np.array([at for at, photos in enumerate(people.values()) for _ in photos], np.intp)
    photos = np.array([photo for own in people.values() for photo in own], np.float32).reshape(-1, 128)
    return Gallery(members, photos, np.full(len(owners), 0.99), owners, FIT, Recognition(**settings))


def views(rng, face, count=4):
    return [near(rng, face, 0.85) for _ in range(count)]


def verdicts(gallery, frames, iconicity=0.98):
    evidence, keys = Evidence(gallery), []
    for frame in frames:
        evidence.add(frame.astype(np.float32), iconicity)
        keys.append(judge(evidence).key)
    return keys


@pytest.mark.parametrize("others", [0, 1, 3000])
def test_any_gallery_size_names_its_person_and_no_stranger(others):
    rng = np.random.default_rng(1)
    ada, stranger = directions(rng, 2)
    crowd = {str(at): [face] for at, face in enumerate(directions(rng, others))}
    gallery = gallery_of({"ada": views(rng, ada, 2), **crowd})
    assert verdicts(gallery, views(rng, ada))[-1] == ("known", "ada")
    assert all(name is None for _, name in verdicts(gallery, views(rng, stranger)))


def test_with_nobody_enrolled_a_good_face_is_a_stranger_and_a_poor_one_uncertain():
    frames = directions(np.random.default_rng(2), 1)
    assert verdicts(gallery_of({}), frames) == [("stranger", None)]
    assert verdicts(gallery_of({}), frames, iconicity=0.3) == [("uncertain", None)]


@given(seed=SEEDS)
def test_one_face_under_two_names_is_uncertain(seed):
    rng = np.random.default_rng(seed)
    (face,) = directions(rng, 1)
    gallery = gallery_of({"ada": views(rng, face, 2), "twin": views(rng, face, 2)})
    assert set(verdicts(gallery, views(rng, face))) == {("uncertain", None)}


@given(seed=SEEDS, own=st.integers(1, 4))
def test_a_misfiled_photo_names_nobody(seed, own):
    rng = np.random.default_rng(seed)
    ada, other = directions(rng, 2)
    gallery = gallery_of({"ada": [*views(rng, ada, own), near(rng, other, 0.85)]})
    if (views(rng, ada, 1)[0] @ other) < 0.05:  # else the two faces are alike by chance
        assert ("known", "ada") not in verdicts(gallery, views(rng, other))
    if own > 1:
        assert verdicts(gallery, views(rng, ada))[-1] == ("known", "ada")


def test_an_ignored_relative_stops_matching():
    rng = np.random.default_rng(3)
    (ada,) = directions(rng, 1)
    sister = near(rng, ada, 0.62)
    people, frames = {"ada": views(rng, ada, 3)}, views(rng, sister)
    assert ("known", "ada") in verdicts(gallery_of(people), frames)
    gallery = gallery_of(people | {"sister": views(rng, sister, 3)}, ignored={"sister"})
    assert set(verdicts(gallery, frames)) == {("uncertain", None)}
    assert verdicts(gallery, views(rng, ada))[-1] == ("known", "ada")


@given(seed=SEEDS, copies=st.integers(2, 40))
def test_repeating_a_frame_adds_no_certainty(seed, copies):
    rng = np.random.default_rng(seed)
    (ada,) = directions(rng, 1)
    evidence, frame = Evidence(gallery_of({"ada": [ada]})), near(rng, ada, 0.25).astype(np.float32)
    evidence.add(frame, 0.9)
    once = evidence.belief.enrolled
    for _ in range(copies):
        evidence.add(frame, 0.9)
    assert evidence.belief.enrolled == pytest.approx(once, abs=1e-4)


def test_a_lower_rate_of_wrong_names_asks_for_more():
    people = {"ada": directions(np.random.default_rng(4), 1)}
    needed = [gallery_of(people, wrong_name_rate=rate).threshold for rate in (0.05, 0.005, 0.001, 0.0001)]
    assert needed == sorted(set(needed))


def test_caution_holds_back_a_new_name_but_takes_none_away():
    rng = np.random.default_rng(3)
    (ada,) = directions(rng, 1)
    evidence = Evidence(gallery_of({"ada": views(rng, ada, 2)}))
    evidence.add(views(rng, ada, 1)[0].astype(np.float32), 0.98)
    named, too_much = judge(evidence), evidence.belief.surplus + 1
    assert named.verdict == "known"
    assert judge(evidence, caution=too_much).verdict == "uncertain"
    assert judge(evidence, named, caution=too_much) == named


def test_frames_that_disagree_give_no_name():
    rng = np.random.default_rng(4)
    ada, bob = directions(rng, 2)
    evidence = Evidence(gallery_of({"ada": [ada], "bob": [bob]}))
    for frame in ada, ada, near(rng, bob, 0.2):
        evidence.add(frame.astype(np.float32), 0.98)
    assert evidence.belief.surplus > 0
    assert judge(evidence).verdict == "uncertain"
