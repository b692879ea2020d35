"""Finds the people in a CSV of id, name and photo, as spreadsheets save it."""

import csv
import io
import itertools
from collections.abc import Iterator
from pathlib import Path

from visitant.errors import VisitantError
from visitant.people.files import Applicant, File, Intake
from visitant.people.folders import files_under
from visitant.people.names import clean_id, clean_name
from visitant.store.people import name_key

MAX_MEGABYTES = 20
_ROWS_ABOVE_HEADER = 20


def read_sheet(path: Path) -> Intake:
    """Photos' paths are relative to the sheet. A row that cannot be used stops no other."""
    intake = Intake()
    applicants: dict[tuple[str | None, str], Applicant] = {}
    try:
        for line, header, cells in _rows(path, _text(path)):
            try:
                row = _applicant(path.parent, header, cells)
            except VisitantError as error:
                intake.strays.append((f"{path.name}, line {line}", str(error)))
                continue
            first = applicants.setdefault((row.id, name_key(row.name)), Applicant(row.name, [], row.id))
            first.files.extend(row.files)
    except csv.Error as error:
        raise VisitantError(f"{path} is not valid CSV: {error}. Check its quotation marks.") from None
    names: dict[str, str] = {}
    for each in applicants.values():
        if each.id and (other := names.setdefault(each.id, each.name)) != each.name:
            raise VisitantError(f'{path} gives the id {each.id} to both "{other}" and "{each.name}".')
    # Those with ids go first, so that no id made from a name can take one of theirs.
    intake.applicants.extend(sorted(applicants.values(), key=lambda each: each.id is None))
    return intake


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise VisitantError(f"{path} is over the limit of {MAX_MEGABYTES} MB for a CSV.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise VisitantError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except OSError as error:
        raise VisitantError(f"Cannot read {path}: {error.strerror}.") from None


def _rows(path: Path, text: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """The line number, header and cells of each row under the header, which also tells the delimiter."""
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for header in map(_keys, itertools.islice(reader, _ROWS_ABOVE_HEADER)):
            if "name" in header and "photo" in header:
                _check_header(path, header)
                for cells in reader:
                    if any(keys := _keys(cells)) and keys != header:
                        yield reader.line_num, header, [cell.strip() for cell in cells]
                return
    raise VisitantError(f"{path} has no header row with the columns name and photo (and, if you like, id).")


def _keys(cells: list[str]) -> list[str]:
    return [name_key(cell.strip("\ufeff")) for cell in cells]


def _check_header(path: Path, header: list[str]) -> None:
    for column in ("id", "name", "photo"):
        if header.count(column) > 1:
            raise VisitantError(f"{path} has two columns called {column}. Keep one.")
    if "id" not in header and (near := [column for column in header if "id" in column.split()]):
        raise VisitantError(f'{path} has a column "{near[0]}". Call it id to use it, or else remove it.')


def _applicant(folder: Path, header: list[str], cells: list[str]) -> Applicant:
    if any(cells[len(header) :]):
        raise VisitantError("More cells than columns. Put a name that has a comma in quotation marks.")
    row = dict(zip(header, cells, strict=False))
    name = clean_name(row.get("name", ""))
    person_id = clean_id(row["id"]) if row.get("id") else None
    photo = row.get("photo", "")
    if not photo or not photo.replace("\xa0", " ").isprintable():
        raise VisitantError("The photo's path is empty, or has control characters.")
    files = [File(str(path), path) for path in files_under(folder / photo.replace("\\", "/"))]
    if not files:
        raise VisitantError(f"The folder {photo} is empty.")
    return Applicant(name, files, person_id)
