"""The first paper's experiments on verification: what iconicity is worth beside other quality scores."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from visitant.identity.fit import Fit
from visitant.identity.gallery import pool
from visitant.identity.iconicity import paper_weight
from visitant.identity.vectors import Floats, sigmoid, unit
from visitant.lab.evaluation.corpus import Fold
from visitant.lab.evaluation.findings import Finding, Plot, Row, Table, gain_in_words, rate
from visitant.lab.faces import Faces, Mask
from visitant.lab.samples import seeded
from visitant.lab.train import FALSE_MATCH_RATE
from visitant.lab.twin import Loss, train_twin

DISCARDS = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
TEMPLATE = 3
OTHER_LOSSES: tuple[Loss, ...] = ("printed", "shifted")


def quality_scores(faces: Faces, fit: Fit) -> dict[str, Floats]:
    return {
        "iconicity": sigmoid(np.asarray(fit.twin.log_odds(faces.embeddings), float)),
        "embedding length": faces.lengths,
        "detector score": faces.scores,
        "sharpness": faces.sharpness,
    }


def study(folds: list[Fold]) -> Iterator[Finding]:
    curves: dict[str, dict[str, list[Floats]]] = defaultdict(lambda: defaultdict(list))
    verified: dict[str, list[bool]] = defaultdict(list)
    people: list[str] = []
    for fold in folds:
        faces, fit = Faces(fold.samples), fold.engine.fit
        scores = quality_scores(faces, fit)
        people += _verify_templates(faces, scores, verified)
        for loss in OTHER_LOSSES if fold.training else ():
            twin = train_twin(Faces(fold.training), fit.thresholds.same_person, loss, seeded(0))
            scores[f"twin with the loss {loss}"] = twin.logit(faces.embeddings)
        posed = np.isin(faces.person, faces.person[faces.profile])
        stills, clean = ~faces.video & ~posed, ~faces.video & ~faces.degraded
        kinds = {
            "stills and degraded copies": (stills, stills),
            "frontal and profile": (clean & ~faces.profile, clean & faces.profile),
        }
        for kind, sides in kinds.items():
            for name, curve in _error_against_discard(faces, *sides, scores).items():
                curves[kind][name].append(curve)
    for kind, by_score in curves.items():
        means = {name: np.mean(each, axis=0).round(2).tolist() for name, each in by_score.items()}
        title = f"Error against discard: {kind}"
        rows: list[Row] = [
            {"score": name, **{f"{share:.0%}": error for share, error in zip(DISCARDS, errors, strict=True)}}
            for name, errors in means.items()
        ]
        yield Table(
            title, "False non-matches (%) at 0.1% false matches, after dropping the worst pairs.", rows
        )
        lines = {name: list(zip(DISCARDS, errors, strict=True)) for name, errors in means.items()}
        yield Plot(title, "share of pairs dropped", "false non-matches, %", lines)
    rows = []
    for name, found in verified.items():
        gain = rate(np.subtract(found, verified["plain average"], dtype=float).tolist(), people)
        rows.append(
            {
                "pooling": name,
                "verified": rate(found, people),
                "against the average": gain,
                "so": gain_in_words(gain),
            }
        )
    yield Table(
        "Template verification",
        f"Templates of {TEMPLATE} faces of mixed quality, at 0.1% false matches.",
        rows,
    )


def _error_against_discard(
    faces: Faces, first: Mask, second: Mask, scores: dict[str, Floats]
) -> dict[str, Floats]:
    genuine = faces.genuine_pairs(first, second, 100, seeded(0))
    if not len(genuine) or len(faces.names) < 2:
        return {}
    impostors = faces.cosines(faces.impostor_pairs(first, second, 200_000, seeded(0)))
    missed = faces.cosines(genuine) < np.quantile(impostors, 1 - FALSE_MATCH_RATE)
    curves = {}
    for name, score in scores.items():
        worst_first = missed[np.argsort(score[genuine].min(axis=1), kind="stable")]
        curves[name] = np.array([100 * worst_first[int(share * len(missed)) :].mean() for share in DISCARDS])
    return curves


def _verify_templates(faces: Faces, scores: dict[str, Floats], verified: dict[str, list[bool]]) -> list[str]:
    """Adds to `verified` whether each person's two templates match, and returns the people."""
    rng, members, people = seeded(0), [], []
    for person, own in faces.by_person(~faces.video).items():
        if len(shots := rng.permutation(np.unique(faces.shot[own]))) >= 2 * TEMPLATE:
            members += [rng.choice(own[faces.shot[own] == shot]) for shot in shots[: 2 * TEMPLATE]]
            people.append(str(faces.names[person]))
    if len(people) < 2:
        return []
    weights = {
        "plain average": np.ones(len(faces.person)),
        "iconicity, as the paper pools": paper_weight(scores["iconicity"]),
        **scores,
    }
    for name, weight in weights.items():
        pooled = unit(
            pool(faces.directions[members], weight[members], np.arange(len(members)) // TEMPLATE)[0]
        )
        cosines = pooled[::2] @ pooled[1::2].T
        threshold = np.quantile(cosines[~np.eye(len(people), dtype=bool)], 1 - FALSE_MATCH_RATE)
        verified[name] += (cosines.diagonal() > threshold).tolist()
    return people
