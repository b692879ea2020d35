"""From evidence to one of three verdicts. A wrong name is the worst outcome, and `uncertain` the safe one."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from visitant.events import Person, Verdict
from visitant.identity.evidence import Evidence

Seen = Literal["little", "enough", "much", "all"]
"""How much of what a face will ever show has been seen."""

HOLD = 2.0
"""Log odds by which evidence must fall back before a name is withdrawn, so that names do not flicker."""
LEAST_CONFIDENCE = 0.75
"""No name is given under this, which happens when a visit's frames disagree about who it is."""
STRANGER_BY_SIZE = {5: 0.06, 50: 0.085, 1000: 0.1}
"""The probability of being enrolled under which a face becomes a stranger. In a large gallery every face
resembles someone a little, so it cannot fall as far."""
STRANGER_BY_SEEN = {"little": 0.0, "much": 0.2, "all": 0.5}
"""That probability for a face of which less or more has been seen."""
STRANGER_HOLD = 0.7
"""The one under which a stranger stays one."""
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


def judge(
    evidence: Evidence, standing: Judgement = UNCERTAIN, seen: Seen = "enough", caution: float = 0.0
) -> Judgement:
    """`seen` can delay `stranger`. `caution` is the further log odds that a new name needs."""
    belief = evidence.belief
    if belief.leaders:
        member, probability = belief.leaders[0]
        held = standing.key == ("known", member.id) and belief.surplus >= -HOLD
        if held or (belief.surplus >= caution and probability >= LEAST_CONFIDENCE):
            return Judgement("known", Person(id=member.id, name=member.name), probability)
    if standing.verdict == "stranger":
        stranger = belief.enrolled < STRANGER_HOLD
    else:
        size = math.log(max(len(evidence.gallery), 1))
        usual = np.interp(size, np.log([*STRANGER_BY_SIZE]), [*STRANGER_BY_SIZE.values()])
        limit = STRANGER_BY_SEEN.get(seen, float(usual))
        stranger = belief.enrolled < limit and evidence.iconicity >= STRANGER_ICONICITY
    return Judgement("stranger", None, 1 - belief.enrolled) if stranger else UNCERTAIN
