"""Events as lines for a terminal or a pipe."""

import json

from visitant.events import Event


def _printable(text: str) -> str:
    """Anyone who can publish chooses this text, so it must not be able to steer a terminal."""
    return "".join(c if c.isprintable() else json.dumps(c, ensure_ascii=True)[1:-1] for c in text)


def as_json(event: Event) -> str:
    return _printable(event.model_dump_json())


def as_sentence(event: Event) -> str:
    who = event.person.name if event.person else event.verdict
    notes = [f"{min(event.confidence, 0.999):.1%}"] if event.confidence is not None else []
    notes += [note for note in (*event.zones, event.reason, event.late and "late") if note]
    details = f" ({', '.join(notes)})" if notes else ""
    return _printable(f"{event.time.astimezone():%H:%M:%S}  {event.camera}  {event.type:<7}  {who}{details}")
