"""Options that several commands share, and the settings they lead to."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from visitant.config.settings import Settings


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


ConfigOption = Annotated[Path | None, typer.Option(envvar="VISITANT_CONFIG", help="A YAML file of settings.")]
DeviceOption = Annotated[Device | None, typer.Option(help="Where the models run. [default: auto]")]


def prepare(config: Path | None, **flags: Any) -> "Settings":
    """Every command starts here: logs go to stderr, and flags that are None were not given."""
    import logging

    from visitant.config.settings import load_settings

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("visitant").setLevel(logging.INFO)
    return load_settings(config, **flags)
