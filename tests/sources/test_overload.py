import os

import pytest

from visitant.cores import usable_cores
from visitant.sources.overload import BURSTS_FOR, MAX_REST, Overload
from visitant.sources.status import CameraStatus


def test_analysis_is_spared_only_while_that_helps():
    overload, behind = Overload(), CameraStatus(lag=1)
    overload.analysed(100)
    assert not overload.spares(CameraStatus(lag=0.1), 100)
    assert overload.spares(behind, 100)
    assert not overload.spares(behind, 100.01 + MAX_REST)

    behind.undecoded = 20
    for now, spared in [(101, False), (100.9 + BURSTS_FOR, False), (101.1 + BURSTS_FOR, True)]:
        overload.analysed(now)
        assert overload.spares(behind, now) == spared


@pytest.mark.parametrize(
    ("own", "parent", "cores"),
    [("max", "max", 6), ("250000", "max", 3), ("max", "50000", 1), ("900000", "max", 6)],
)
def test_cores_are_limited_by_affinity_and_quota(tmp_path, monkeypatch, own, parent, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(6)))
    assert usable_cores(tmp_path) == 6
    group = tmp_path / "sys/fs/cgroup/system.slice/visitant.service"
    for path, text in {
        tmp_path / "proc/self/cgroup": "0::/system.slice/visitant.service\n",
        group / "cpu.max": f"{own} 100000\n",
        group.parent / "cpu.max": f"{parent} 100000\n",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert usable_cores(tmp_path) == cores
