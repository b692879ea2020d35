"""What `visitant enroll` does with its arguments, and what it prints."""

import itertools
from collections import Counter
from pathlib import Path

from visitant.cli.terminal import counted, progress, say, warn
from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.people.enrolment import Enrolment, enrol
from visitant.people.files import Applicant, File, Intake
from visitant.people.folders import files_under, read_folder
from visitant.people.gallery import load_enrolled
from visitant.people.names import clean_id, clean_name
from visitant.people.review import disputed, review
from visitant.people.sheets import read_sheet
from visitant.store.records import Records


def gather(paths: list[Path], name: str | None, person_id: str | None, face: int | None) -> list[Intake]:
    if name is not None:
        files = [File(str(file), file, face) for path in paths for file in files_under(path)]
        if face and len(files) > 1:
            raise VisitantError("--face picks from one photo. Give one at a time.")
        return [
            Intake([Applicant(clean_name(name), files, None if person_id is None else clean_id(person_id))])
        ]
    if person_id is not None or face:
        raise VisitantError("--id and --face go with --name NAME.")
    return [_read(path) for path in paths]


def _read(path: Path) -> Intake:
    if path.is_dir() or not path.exists():
        return read_folder(path)
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return read_sheet(path)
    raise VisitantError(
        f"{path} is not a folder or a CSV. For a photo or a video, add --name NAME; "
        'save a spreadsheet as "CSV UTF-8".'
    )


def enrol_all(records: Records, engine: Engine, intakes: list[Intake], actor: str) -> None:
    strays = [stray for intake in intakes for stray in intake.strays]
    for label, reason in strays:
        say(f"left out {label}: {reason}")
    applicants = [applicant for intake in intakes for applicant in intake.applicants]
    total, done = sum(len(applicant.files) for applicant in applicants), itertools.count(1)
    enrolments = []
    with progress("Enrolling") as show:
        for applicant in applicants:
            enrolments.append(enrol(records, engine, applicant, actor, lambda: show(next(done), total)))
            for outcome in enrolments[-1].outcomes:
                if outcome.status != "enrolled":
                    say(f"left out {outcome.label}: {outcome.reason or outcome.status}")
    _warn(records, engine, enrolments)
    _sum_up(applicants, enrolments, len(strays))


def _warn(records: Records, engine: Engine, enrolments: list[Enrolment]) -> None:
    outcomes = [outcome for enrolment in enrolments for outcome in enrolment.outcomes]
    labels = {photo_id: outcome.label for outcome in outcomes for photo_id in outcome.photo_ids}
    if not labels:
        return
    enrolled, touched = load_enrolled(records, engine), {enrolment.person_id for enrolment in enrolments}
    for concern in review(engine, enrolled, labels):
        warn(f"{labels[concern.photo_id]} (photo {concern.photo_id}) {concern.message}")
    for member in disputed(engine, enrolled):
        if member.id in touched:
            warn(
                f'"{member.name}" will not be named, because their photos show different faces. Add more of '
                f"the right one, or remove the wrong ones: see `visitant people photos {member.id}`"
            )


def _sum_up(applicants: list[Applicant], enrolments: list[Enrolment], strays: int) -> None:
    outcomes = [outcome for enrolment in enrolments for outcome in enrolment.outcomes]
    statuses = Counter(outcome.status for outcome in outcomes)
    if not statuses["enrolled"] and not statuses["already enrolled"]:
        raise VisitantError("Nothing could be enrolled.")
    for applicant, enrolment in zip(applicants, enrolments, strict=True):
        if enrolment.person_id is None:
            warn(f'"{applicant.name}" was not enrolled: none of their files could be used')
    photos = sum(len(outcome.photo_ids) for outcome in outcomes)
    people = {each.person_id for each in enrolments if any(outcome.photo_ids for outcome in each.outcomes)}
    only = f" (id {next(iter(people))})" if len(people) == 1 else ""
    say(
        f"Enrolled {counted(photos, 'photo')} of {counted(len(people), 'person', 'people')}{only}; "
        f"{statuses['already enrolled']:,} already enrolled, {statuses['left out'] + strays:,} left out."
    )
