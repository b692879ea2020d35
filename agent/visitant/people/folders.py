"""Finds the people in FOLDER/<person's name>/<photos>."""

from pathlib import Path

from visitant.errors import VisitantError
from visitant.people.files import Applicant, File, Intake

_LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin", "icon\r"}
_SIDECARS = {".aae", ".xmp"}


def read_folder(folder: Path) -> Intake:
    intake = Intake()
    for entry in _entries(folder):
        if not entry.is_dir():
            intake.strays.append((entry.name, "not in a person's folder"))
            continue
        try:
            files = [File(str(path.relative_to(folder)), path) for path in files_under(entry)]
        except VisitantError as error:
            intake.strays.append((entry.name, str(error)))
            continue
        if files:
            intake.applicants.append(Applicant(entry.name.replace("_", " "), files))
        else:
            intake.strays.append((entry.name, "an empty folder"))
    if not intake.applicants:
        raise VisitantError(
            f"{folder} has no folders of photos. Put each person's photos in a folder with their name, "
            "or give --name NAME if these are all of one person."
        )
    return intake


def files_under(path: Path) -> list[Path]:
    """The file itself, or those in the folder at any depth. Links to further folders are not followed."""
    if not path.is_dir():
        return [path]
    return [
        file for entry in _entries(path) for file in ([entry] if entry.is_symlink() else files_under(entry))
    ]


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not _is_litter(entry))
    except OSError as error:
        raise VisitantError(f"Cannot read {folder}: {error.strerror}.") from None


def _is_litter(path: Path) -> bool:
    return path.name.startswith(".") or path.name.lower() in _LITTER or path.suffix.lower() in _SIDECARS
