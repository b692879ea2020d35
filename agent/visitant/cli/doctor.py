"""The command that checks a set-up."""

from typing import Annotated

import typer

from visitant.cli.options import ConfigOption, DeviceOption, prepare
from visitant.cli.service import MqttOption
from visitant.errors import VisitantError

commands = typer.Typer()


@commands.command()
def doctor(
    sources: Annotated[list[str] | None, typer.Argument(metavar="SOURCE", help="As for `run`.")] = None,
    mqtt: MqttOption = None,
    listen: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="As for `run`.")] = None,
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """Check the models, device, cameras, broker and store, and say what to fix."""
    settings = prepare(config, cameras=sources or None, mqtt=mqtt, listen=listen, device=device)

    import logging

    from visitant.cli.terminal import counted, say
    from visitant.doctor.checks import examine

    logging.getLogger("visitant").setLevel(logging.WARNING)
    faults = 0
    for finding in examine(settings):
        say(f"{'ok' if finding.ok else 'FAULT':<6}{finding.subject + ':':<8} {finding.sentence}")
        faults += not finding.ok
    if faults:
        raise VisitantError(f"{counted(faults, 'fault')} to fix")
