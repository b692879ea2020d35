"""The first paper's experiments on what iconicity follows: pose, blur and occlusion."""

import csv
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.identity.vectors import Floats
from visitant.lab.evaluation.findings import Finding, Plot, Row, Table
from visitant.lab.evaluation.quality import quality_scores
from visitant.lab.faces import Faces
from visitant.lab.samples import Shot, describe, in_parallel
from visitant.vision.frame import Image

ROLLS = (-60, -45, -30, -15, 0, 15, 30, 45, 60)
Labels = dict[str, str]


def study(data: Path, engine: Engine) -> Iterator[Finding]:
    if poses := _labels(data / "pose", "person", "yaw", "pitch"):
        faces, labels = _embed(engine, data / "pose", poses)
        for angle, other in ("yaw", "pitch"), ("pitch", "yaw"):
            yield _plot(engine, faces, angle, _column(labels, angle), np.abs(_column(labels, other)) <= 30)
        yield _yaw_probe(faces, _column(labels, "yaw"))
        level = [row for row in poses if abs(float(row["yaw"])) <= 15 and float(row["pitch"]) == 0]
        faces, labels = _embed(
            engine, data / "pose", [row | {"roll": str(roll)} for row in level for roll in ROLLS]
        )
        yield _plot(engine, faces, "roll", _column(labels, "roll"), np.ones(len(labels), bool))
    if rows := _labels(data / "covariates", "blur", "occlusion"):
        faces, labels = _embed(engine, data / "covariates", rows)
        for factor, other in ("blur", "occlusion"), ("occlusion", "blur"):
            yield _plot(engine, faces, factor, _column(labels, factor), _column(labels, other) == 0)


def _labels(folder: Path, *columns: str) -> list[Labels]:
    if not (path := folder / "labels.csv").is_file():
        return []
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    if rows and not rows[0].keys() >= {"file", *columns}:
        raise VisitantError(f"{path} needs the columns file, {', '.join(columns)}, separated by commas")
    return rows


def _column(labels: Sequence[Labels], name: str) -> Floats:
    return np.array([float(row[name]) for row in labels])


def _rolled(image: Image, degrees: float) -> Image:
    height, width = image.shape[:2]
    return cv2.warpAffine(
        image, cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1), (width, height)
    )


def _embed(engine: Engine, folder: Path, rows: list[Labels]) -> tuple[Faces, list[Labels]]:
    """Only the pictures in which a face is found."""
    found = in_parallel(
        lambda row: describe(
            engine.vision,
            Shot(row.get("person", ""), (folder / row["file"],), False),
            partial(_rolled, degrees=float(row.get("roll", 0))),
        ),
        rows,
        f"Embedding {folder.name}",
    )
    return Faces([each[0] for each in found if each]), [
        row for row, each in zip(rows, found, strict=True) if each
    ]


def _plot(engine: Engine, faces: Faces, factor: str, levels: Floats, among: np.ndarray) -> Plot:
    lines = {}
    for name, score in quality_scores(faces, engine.fit).items():
        percentile = 100 * score[among].argsort().argsort() / among.sum()
        lines[name] = [
            (level, float(percentile[levels[among] == level].mean()))
            for level in np.unique(levels[among]).tolist()
        ]
    return Plot(f"Quality against {factor}", factor, "mean percentile of the score", lines)


def _yaw_probe(faces: Faces, yaw: Floats) -> Table:
    """Ridge regression on three fifths of the people, tested on the rest."""
    training = faces.person % 5 < 3
    features = np.column_stack([faces.directions, np.ones(len(yaw))])
    rows: list[Row] = []
    for name, target in ("yaw", yaw), ("its size, to either side", np.abs(yaw)):
        known = features[training]
        weights = np.linalg.solve(known.T @ known + np.eye(known.shape[1]), known.T @ target[training])
        guesses = {"linear probe": features[~training] @ weights, "always the mean": target[training].mean()}
        rows.append(
            {
                "predicting": name,
                **{
                    way: round(float(np.abs(guess - target[~training]).mean()), 1)
                    for way, guess in guesses.items()
                },
            }
        )
    return Table("Yaw in the embedding", "Mean error in degrees, on people the probe has not seen.", rows)
