"""Visits as CSV that a spreadsheet opens as text, whatever people are called."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator

from visitant.events import iso
from visitant.store.visits import VisitRecord

_HEADER = "visit,since,until,agent,camera,verdict,person_id,name,confidence,zones,reason,corrected"
_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")
_ROWS_PER_CHUNK = 500


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def _row(visit: VisitRecord) -> list[str]:
    person = (visit.person.id, visit.person.name) if visit.person else ("", "")
    cells = [visit.id, iso(visit.since), iso(visit.until), visit.agent, visit.camera, visit.verdict, *person]
    cells += ["" if visit.confidence is None else str(visit.confidence), ", ".join(visit.zones)]
    return [_as_text(cell) for cell in (*cells, visit.reason or "", "yes" if visit.corrected else "no")]


def visits_as_csv(visits: Iterable[VisitRecord]) -> Iterator[str]:
    yield "\ufeff"  # without it Excel takes the file for another encoding
    rows = itertools.chain([_HEADER.split(",")], map(_row, visits))
    while chunk := list(itertools.islice(rows, _ROWS_PER_CHUNK)):
        # Quoted, a name stays in one cell where spreadsheets split at semicolons.
        csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(chunk)
        yield text.getvalue()
