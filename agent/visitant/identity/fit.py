"""Everything that `visitant train` learns for one embedder, and its form as named arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visitant.identity.calibration import Background, Calibration, Thresholds
from visitant.identity.iconicity import HIDDEN, Twin


@dataclass(frozen=True)
class Fit:
    twin: Twin
    calibration: Calibration
    thresholds: Thresholds
    people: NDArray[np.uint32]
    """Hashes of the names that it was fitted to, so that no evaluation reports on them."""

    @property
    def dimension(self) -> int:
        return int(self.calibration.background.means.shape[1])

    def arrays(self) -> dict[str, NDArray[Any]]:
        twin, calibration = self.twin, self.calibration
        named = {
            **{f"weight_{depth}": weight for depth, weight in enumerate(twin.weights)},
            **{f"bias_{depth}": bias for depth, bias in enumerate(twin.biases)},
            "length": twin.length,
            "to_probability": twin.to_probability,
            **vars(calibration.background),
            "slopes": calibration.slopes,
            "offsets": calibration.offsets,
            **vars(self.thresholds),
        }
        return {name: np.asarray(value, np.float32) for name, value in named.items()} | {
            "people": self.people
        }

    @classmethod
    def from_arrays(cls, named: Mapping[str, NDArray[Any]]) -> "Fit":
        weights, biases = (
            [named[f"{kind}_{depth}"] for depth in range(len(HIDDEN) + 1)] for kind in ("weight", "bias")
        )
        background = Background(named["means"])
        return cls(
            Twin(weights, biases, named["length"], named["to_probability"]),
            Calibration(background, named["slopes"], named["offsets"]),
            Thresholds(
                float(named["same_person"]),
                float(named["alike_margin"]),
                *(named[name] for name in ("sizes", "rates", "log_odds")),
            ),
            named["people"],
        )
