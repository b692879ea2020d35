"""All the checks, in the order in which they are reported."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from visitant.config.settings import Settings
from visitant.doctor.agent import Neighbour, check_agent, check_port
from visitant.doctor.broker import check_broker
from visitant.doctor.camera import check_camera
from visitant.doctor.disk import check_disk
from visitant.doctor.models import check_device, check_models
from visitant.errors import VisitantError
from visitant.store.inspection import inspect_journal, inspect_records

_AT_ONCE = 16


class Finding(NamedTuple):
    subject: str
    ok: bool
    sentence: str


def examine(settings: Settings) -> Iterator[Finding]:
    neighbour = Neighbour.find(settings)
    checks: dict[str, Callable[[], str]] = {
        "disk": partial(check_disk, settings.state),
        "records": partial(inspect_records, settings.state, settings.database),
        "journal": partial(inspect_journal, settings.state),
        "agent": partial(check_agent, settings, neighbour),
        "port": partial(check_port, settings, neighbour),
        "broker": partial(check_broker, settings, neighbour),
        **{f"camera {each.id}": partial(check_camera, each, neighbour) for each in settings.cameras},
    }
    yield (models := _finding("models", partial(check_models, settings)))
    if models.ok:
        yield _finding("device", partial(check_device, settings))
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        yield from pool.map(_finding, checks, checks.values())
    if not settings.cameras:
        yield Finding("cameras", True, "none to check; give their URLs here, or list them in --config")


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except VisitantError as fault:
        return Finding(subject, False, " ".join(line.strip() for line in str(fault).splitlines()))
