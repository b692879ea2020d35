"""Fits the likelihood ratio and the thresholds, on visits and galleries made from labelled faces."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from visitant.identity.calibration import Background, Calibration, Templates, Thresholds, traits
from visitant.identity.evidence import GATE
from visitant.identity.gallery import pool
from visitant.identity.vectors import Floats, Indices, sigmoid
from visitant.lab.faces import Faces, grouped
from visitant.lab.logistic import fit_logistic

DRAWS = 4
"""Galleries drawn from the same people, with different photos."""
PHOTO_WEIGHT = 0.15
"""Of a photo that stands in for a visit, where a real video counts 1."""
IMPOSTORS = 60
"""Pairs per visit and draw. Hard ones are taken more often, and weighted down to match."""
PRIOR_ODDS = 1 / 100
"""The fit is most exact near the decisions of a gallery of about this size."""
MISLABELLED = 0.03
RIDGE = 30.0
PIVOT = 0.3
"""About the cosine where decisions fall. Measured from there, slopes and offsets are held back separately."""
SIZES = np.array([1, 5, 50, 1000, 10000])
RATES = np.array([0.0001, 0.001, 0.005, 0.02, 0.1])
CAUTION = np.array([0.35, 0.45, 0.6, 0.6, 0.6])
"""By size, thresholds aim at this share of the accepted rate, since other people and cameras differ from
these. Small galleries differ most from one another, and there caution costs the fewest names."""


@dataclass(frozen=True)
class Pools:
    templates: Templates
    person: Indices
    shots: Indices
    """The shots behind each row, padded with -1."""


def fit_calibration(
    faces: Faces, iconicity: Floats, same_person: float, rng: np.random.Generator
) -> tuple[Calibration, Thresholds]:
    kept = iconicity >= GATE
    background = Background(np.linalg.lstsq(traits(iconicity[kept]), faces.directions[kept])[0])
    visits = [rng.permutation(frames) for frames in grouped(2 * faces.shot + faces.degraded, kept).values()]
    steps = [frames[:count] for frames in visits for count in range(1, min(len(frames), 8) + 1)]
    probes = _pooled(faces, iconicity, background, steps)
    visit = np.cumsum([len(frames) == 1 for frames in steps]) - 1
    first = np.array([frames[0] for frames in steps])
    weight = np.where(faces.video[first], 1, PHOTO_WEIGHT) * np.where(faces.degraded[first], 0.5, 1)
    photos = faces.by_person(kept & ~faces.video).values()
    galleries = [
        _pooled(faces, iconicity, background, [_enrolled(faces, own, rng) for own in photos])
        for _ in range(DRAWS)
    ]

    calibration = _fit_ratio(background, probes, weight / np.bincount(visit)[visit], galleries, rng)
    log_odds = _stranger_quantiles(calibration, probes, visit, weight, galleries[0], rng)
    return calibration, Thresholds(
        same_person, _alike_margin(calibration, probes, galleries), SIZES, RATES, log_odds
    )


def _enrolled(faces: Faces, own: Indices, rng: np.random.Generator) -> Indices:
    """One to five photos; now and then spoilt ones."""
    alike = own[faces.degraded[own] == (rng.random() < 0.15)]
    return rng.permutation(alike if len(alike) else own)[: rng.choice([1, 2, 3, 3, 5])]


def _pooled(faces: Faces, iconicity: Floats, background: Background, groups: list[Indices]) -> Pools:
    members, owners = (
        np.concatenate(groups),
        np.repeat(np.arange(len(groups)), [len(group) for group in groups]),
    )
    shots = np.full((len(groups), max(map(len, groups))), -1)
    for row, group in zip(shots, groups, strict=True):
        row[: len(group)] = faces.shot[group]
    templates = background.templates(*pool(faces.directions[members], iconicity[members], owners))
    return Pools(templates, faces.person[[group[0] for group in groups]], shots)


def _genuine(probes: Pools, gallery: Pools) -> tuple[Indices, Indices]:
    """Each probe with its own person, unless they were enrolled from that very photo."""
    own = np.searchsorted(gallery.person, probes.person).clip(max=len(gallery.person) - 1)
    fair = (gallery.person[own] == probes.person) & (gallery.shots[own] != probes.shots[:, :1]).all(axis=1)
    return np.flatnonzero(fair), own[fair]


def _features(probes: Templates, people: Templates) -> Floats:
    """Of paired rows, in the order of `Calibration`'s slopes and offsets."""
    both = (probes.traits[:, :, None] * people.traits[:, None]).reshape(len(probes.traits), -1)
    cosines = (probes.directions * people.directions).sum(axis=1, keepdims=True)
    return np.hstack([both * 10 * (cosines - PIVOT), both])


def _fit_ratio(
    background: Background, probes: Pools, weight: Floats, galleries: list[Pools], rng: np.random.Generator
) -> Calibration:
    same, different, same_weight, different_weight = [], [], [], []
    for gallery in galleries:
        rows, columns = _genuine(probes, gallery)
        same.append(_features(probes.templates[rows], gallery.templates[columns]))
        same_weight.append(weight[rows])
        cosines = probes.templates.directions[rows] @ gallery.templates.directions.T
        chance = np.exp(15 * cosines) * (probes.person[rows, None] != gallery.person) * weight[rows, None]
        chance = np.minimum(chance * (IMPOSTORS * weight[rows].sum() / chance.sum()), 1)
        picked, columns = (rng.random(chance.shape) < chance).nonzero()
        different.append(_features(probes.templates[rows[picked]], gallery.templates[columns]))
        different_weight.append(
            weight[rows[picked]] / chance[picked, columns] / len(gallery.person) / PRIOR_ODDS
        )
    features, weights = np.concatenate(same + different), np.concatenate(same_weight + different_weight)
    labels = np.arange(len(features)) < sum(map(len, same))
    count = probes.templates.traits.shape[1]
    ridge = np.full(features.shape[1], RIDGE * DRAWS)
    ridge[[0, count**2]] = 1e-3
    trust = np.ones(len(labels))
    for _ in range(4):  # a "genuine" pair that looks like two people probably is: videos show namesakes
        found = fit_logistic(features, labels.astype(float), weights * trust, ridge)
        trust = np.where(labels, sigmoid(features @ found - np.log(PRIOR_ODDS * MISLABELLED)), 1)
    slopes, offsets = found.reshape(2, count, count).astype(np.float32)
    offsets -= 10 * PIVOT * slopes
    offsets[0, 0] -= np.log(PRIOR_ODDS)
    return Calibration(background, 10 * slopes, offsets)


def _stranger_quantiles(
    calibration: Calibration,
    probes: Pools,
    visit: Indices,
    weight: Floats,
    gallery: Pools,
    rng: np.random.Generator,
) -> Floats:
    """A visit is judged after every frame, so what counts is the highest ratio that it ever reaches."""
    starts = np.flatnonzero(np.diff(visit, prepend=-1))
    people = rng.permutation(len(gallery.person))[:4000]
    ratios = calibration.log_ratios(probes.templates, gallery.templates)[:, people]
    ratios[probes.person[:, None] == gallery.person[people]] = -np.inf
    highest = np.maximum.reduceat(ratios, starts)
    counts, edges = np.histogram(
        highest.clip(-10, 30),
        800,
        (-10, 30),
        weights=np.broadcast_to(weight[starts, None], highest.shape).astype(float),
    )
    reach = np.cumsum(counts[::-1]) / counts.sum()  # the share of pairs at or over each edge, from the top
    # The rarest ratios cannot be counted, and some are one person under two names. Past the last reliable
    # point, a true likelihood ratio's tail falls at least as fast as its inverse.
    wanted = (CAUTION / SIZES)[:, None] * RATES
    reliable = np.maximum(wanted, max(2e-5, 30 / highest.size))
    needed = np.interp(reliable, reach, edges[:-1][::-1]) + np.log(reliable / wanted)
    return np.asarray(np.maximum(needed - np.log(SIZES[:, None]), np.log(3)))


def _alike_margin(calibration: Calibration, probes: Pools, galleries: list[Pools]) -> float:
    """Enrols people twice, from different photos, and sees how far apart their two ratios fall."""
    gaps = []
    for first, second in pairwise(galleries):
        apart = ~((first.shots[:, :, None] == second.shots[:, None]) & (first.shots[:, :, None] >= 0)).any(
            axis=(1, 2)
        )
        (rows, own), (other_rows, _) = _genuine(probes, first), _genuine(probes, second)
        both = np.isin(rows, other_rows) & apart[own]
        probe = probes.templates[rows[both]]
        a, b = (
            calibration.log_ratios(probe, each.templates)[np.arange(both.sum()), own[both]]
            for each in (first, second)
        )
        gaps.append(np.abs(a - b))
    return float(np.quantile(np.concatenate(gaps), 0.9))
