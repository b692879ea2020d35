import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.people import directions, near
from visitant.config.recognition import Recognition
from visitant.identity import distances
from visitant.identity.classes import Classes
from visitant.identity.posterior import Posterior

SEEDS = st.integers(0, 2**32)


def plain_distance(name, a, b):
    if name == "euclidean":
        return math.dist(a, b)
    p, q = distances.features(name, a), distances.features(name, b)

    def kl(p, q):
        return sum(x * math.log(x / y) for x, y in zip(p, q, strict=True))

    if name == "kl":
        return kl(p, q)
    if name == "chi2":
        return sum((x - y) ** 2 / (x + y) for x, y in zip(p, q, strict=True))
    return (kl(p, (p + q) / 2) + kl(q, (p + q) / 2)) / 2


def algorithm_1(frames, people, n, lam, m, distance):
    """The paper's, loop by loop, without the term i = c."""
    count = len(people)
    rho = [[min(plain_distance(distance, x, photo) for photo in photos) for x in frames] for photos in people]
    candidates = sorted(range(count), key=lambda c: sum(rho[c]))[:m]
    totals = [0.0] * count
    for t in range(len(frames)):
        likelihoods = {}
        for c in candidates:
            omega = 0.0
            for i in range(count):
                if i != c:
                    pairs = [plain_distance(distance, a, b) for a in people[c] for b in people[i]]
                    between = sum(pairs) / len(pairs)
                    omega += (rho[i][t] - between) ** 2 / between
            likelihoods[c] = -n * (rho[c][t] + lam * omega / count)
        top = max(likelihoods.values())
        total = sum(math.exp(value - top) for value in likelihoods.values())
        for c in candidates:
            totals[c] += math.exp(likelihoods[c] - top) / total
    return np.array(totals) / len(frames)


def classes_of(people, distance="euclidean"):
    owners = np.repeat(np.arange(len(people)), [len(photos) for photos in people])
    return Classes(np.concatenate(people), owners, distance)


@given(
    seed=SEEDS,
    photos=st.lists(st.integers(1, 3), min_size=1, max_size=5),
    n=st.floats(1, 150),
    lam=st.floats(0, 10),
    distance=st.sampled_from(["euclidean", "kl", "chi2", "js"]),
)
def test_online_posterior_equals_algorithm_1_after_every_frame(seed, photos, n, lam, distance):
    rng = np.random.default_rng(seed)
    people, frames = [directions(rng, count, 12) for count in photos], directions(rng, 4, 12)
    posterior = Posterior(classes_of(people, distance), Recognition(sharpness=n, regulariser=lam))
    for seen, frame in enumerate(frames, 1):
        expected = algorithm_1(frames[:seen], people, n, lam, 64, distance)
        np.testing.assert_allclose(posterior.update(frame), expected, atol=1e-8)


@given(seed=SEEDS)
def test_the_other_rules_pick_whom_their_equations_do(seed):
    rng = np.random.default_rng(seed)
    photos, frames = directions(rng, 6, 8), directions(rng, 5, 8)
    rho = np.linalg.norm(frames[:, None] - photos, axis=2)
    between = np.linalg.norm(photos[:, None] - photos, axis=2) + np.eye(6)
    omega = (((rho[:, None] - between) ** 2 / between) * (1 - np.eye(6))).mean(axis=2)
    votes = np.exp(-5 * rho)
    expected = {
        "ml": rho.sum(axis=0).argmin(),
        "medoid": rho[np.linalg.norm(frames[:, None] - frames, axis=2).sum(axis=1).argmin()].argmin(),
        "map": (votes / votes.sum(axis=1, keepdims=True)).sum(axis=0).argmax(),
        "product": (rho + 7 * omega).sum(axis=0).argmin(),
    }
    for rule, person in expected.items():
        posterior = Posterior(classes_of(photos[:, None]), Recognition(rule=rule, sharpness=5))
        assert [posterior.update(frame) for frame in frames][-1].argmax() == person, rule


@pytest.mark.parametrize("people", [30, 600])
def test_a_late_candidate_can_win(people):
    rng = np.random.default_rng(0)
    photos = directions(rng, people)
    posterior = Posterior(classes_of(photos[:, None]), Recognition(candidates=2))
    late = int((photos @ photos[0]).argmin())
    assert posterior.update(near(rng, photos[0], 0.7))[late] == 0
    after = [posterior.update(near(rng, photos[late], 0.7)) for _ in range(6)][-1]
    assert after.argmax() == late
    assert after.sum() == pytest.approx(1)
