"""Whether the state folder can be written, and has room."""

import os
import shutil
from pathlib import Path

from visitant.errors import VisitantError

MIN_FREE_MB = 100
"""About what a full outbox takes."""
_ELSEWHERE = "or set VISITANT_STATE to another folder"


def check_disk(state: Path) -> str:
    state = state.absolute()
    folder = next(each for each in (state, *state.parents) if os.access(each, os.F_OK))
    if not folder.is_dir():
        raise VisitantError(f"{folder} is a file, where a folder is needed; move it away, {_ELSEWHERE}")
    if os.statvfs(folder).f_flag & os.ST_RDONLY:
        raise VisitantError(f"{folder} is on a read-only disk; mount it for writing, {_ELSEWHERE}")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise VisitantError(f"this user may not write to {folder}; run as its owner, {_ELSEWHERE}")
    free = shutil.disk_usage(folder).free // 10**6
    if free < MIN_FREE_MB:
        raise VisitantError(f"{folder} has only {free} MB free; make room for {MIN_FREE_MB} MB, {_ELSEWHERE}")
    return f"{state} can be written, and has {free:,} MB free"
