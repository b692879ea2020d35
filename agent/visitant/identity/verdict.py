"""From evidence to one of three verdicts. A wrong name is the worst outcome, and `uncertain` the safe one."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from visitant.events import Person, Verdict
from visitant.identity.evidence import Evidence

Seen = Literal["little", "enough", "all"]
"""How much of what a face will ever show has been seen."""

HOLD = 2.0
"""Log odds by which evidence must fall back before a name is withdrawn, so that names do not flicker."""
STRANGER_BY_SIZE = {5: 0.06, 50: 0.085, 1000: 0.1}
"""The probability of being enrolled under which a face becomes a stranger. In a large gallery every face
resembles someone a little, so it cannot fall as far."""
STRANGER_SEEN_FULLY, STRANGER_HOLD = 0.5, 0.7
"""That probability for a face that has shown all it can, and the one under which a stranger stays one."""
STRANGER_ICONICITY = 0.6
"""Poor faces resemble nobody, so they say nothing about being a stranger."""


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict = "uncertain"
    person: Person | None = None
    confidence: float | None = None

    @property
    def key(self) -> tuple[Verdict, str | None]:
        """What must differ for one judgement to overturn another."""
        return self.verdict, self.person.id if self.person else None


UNCERTAIN = Judgement()


def judge(evidence: Evidence, standing: Judgement = UNCERTAIN, seen: Seen = "enough") -> Judgement:
    """While a better view may still come, that delays `stranger`, but never a name."""
    belief = evidence.belief
    if belief.leaders:
        member, probability = belief.leaders[0]
        if belief.surplus >= (-HOLD if standing.key == ("known", member.id) else 0):
            return Judgement("known", Person(id=member.id, name=member.name), probability)
    if standing.verdict == "stranger":
        stranger = belief.enrolled < STRANGER_HOLD
    else:
        size = math.log(max(len(evidence.gallery), 1))
        usual = np.interp(size, np.log([*STRANGER_BY_SIZE]), [*STRANGER_BY_SIZE.values()])
        limit = {"little": 0.0, "enough": float(usual), "all": STRANGER_SEEN_FULLY}[seen]
        stranger = belief.enrolled < limit and evidence.iconicity >= STRANGER_ICONICITY
    return Judgement("stranger", None, 1 - belief.enrolled) if stranger else UNCERTAIN
