"""The commands that watch video or events."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from visitant.cli.options import ConfigOption, DeviceOption, prepare
from visitant.errors import VisitantError

commands = typer.Typer()

MqttOption = Annotated[
    str | None,
    typer.Option(
        metavar="URL", help="The broker, as mqtt[s]://user:password@host. [default: the embedded one]"
    ),
]


def _exit_cleanly_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _print_line(line: str) -> None:
    """JSON is UTF-8, whatever the locale."""
    typer.echo(line.encode())


@commands.command()
def run(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="URLs, devices or files, in place of the configured cameras."),
    ] = None,
    mqtt: MqttOption = None,
    listen: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Where HTTP is served. [default: 127.0.0.1:8642]")
    ] = None,
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """Watch cameras and publish their visits over MQTT."""
    _exit_cleanly_on_sigterm()
    settings = prepare(config, cameras=sources or None, mqtt=mqtt, listen=listen, device=device)
    if not settings.cameras:
        typer.echo("There are no cameras yet: give their URLs here, or list them in --config.", err=True)

    from visitant.service.running import run_agent

    run_agent(settings)


@commands.command()
def scan(
    videos: Annotated[list[str], typer.Argument(metavar="VIDEO", help="Video files.")],
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """Print the visits in video files as JSON lines. Nothing is stored or published."""
    from visitant.config.camera import is_url

    if any(is_url(video) and not Path(video).is_file() for video in videos):
        raise VisitantError("scan reads files; use `visitant run` for a stream")
    settings = prepare(config, cameras=[], device=device)

    from visitant.outputs.text import as_json
    from visitant.service.scanning import scan_videos

    if failed := scan_videos(settings, list(map(Path, videos)), lambda event: _print_line(as_json(event))):
        raise VisitantError(f"{failed} of {len(set(videos))} videos could not be read in full")


@commands.command()
def watch(
    mqtt: MqttOption = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON lines, as is done into a pipe.")] = False,
    config: ConfigOption = None,
) -> None:
    """Print events from the broker as they come."""
    _exit_cleanly_on_sigterm()
    settings = prepare(config, mqtt=mqtt)

    import asyncio

    from visitant.outputs.subscriber import Subscriber
    from visitant.outputs.text import as_json, as_sentence

    render = as_sentence if sys.stdout.isatty() and not json else as_json
    asyncio.run(Subscriber(settings.mqtt, lambda event: _print_line(render(event))).run())


@commands.command()
def demo(
    stay: Annotated[
        bool, typer.Option("--stay", help="Repeat the video until Ctrl-C, to look round the console.")
    ] = False,
    device: DeviceOption = None,
    config: ConfigOption = None,
) -> None:
    """See it work, with no camera, broker or configuration."""
    _exit_cleanly_on_sigterm()
    settings = prepare(config, device=device)

    from visitant.demo.show import run_demo

    run_demo(settings, stay)
