"""Events as lines for a terminal or a pipe."""

from visitant.events import Event
from visitant.text import printable


def as_json(event: Event) -> str:
    return printable(event.model_dump_json())


def as_sentence(event: Event) -> str:
    who = event.person.name if event.person else event.verdict
    notes = [f"{min(event.confidence, 0.999):.1%}"] if event.confidence is not None else []
    notes += [note for note in (*event.zones, event.reason, event.late and "late") if note]
    details = f" ({', '.join(notes)})" if notes else ""
    return printable(f"{event.time.astimezone():%H:%M:%S}  {event.camera}  {event.type:<7}  {who}{details}")
