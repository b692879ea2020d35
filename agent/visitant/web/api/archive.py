"""The gallery as an archive, out and in."""

import io
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Annotated, BinaryIO

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from visitant.people.exporting import export_people
from visitant.people.importing import Imported, import_people
from visitant.store.faults import explained
from visitant.web.api.common import ADMIN_ONLY, ID, Caller, TheSite, change, download
from visitant.web.api.uploads import UPLOAD, Upload

router = APIRouter(prefix="/archive")


def _contents(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(1 << 18):
            yield block


@router.get(
    "",
    dependencies=ADMIN_ONLY,
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
)
def export_archive(
    site: TheSite, caller: Caller, person: Annotated[str | None, Query(pattern=ID)] = None
) -> Response:
    """Everyone's face crops, or one person's with their visits, as `visitant people export` writes them."""
    with explained(str(site.settings.state)), ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile(dir=site.settings.state))
        export_people(site.records, file, caller.id, person)
        on_failure.pop_all()
    name = f"visitant-{person or 'people'}.zip"
    return StreamingResponse(_contents(file), media_type="application/zip", headers=download(name))


@router.post("", openapi_extra=UPLOAD)
async def import_archive(site: TheSite, caller: Caller, body: Upload) -> list[Imported]:
    """Adds the people in an archive. Importing it again changes nothing."""
    return await change(site, lambda: import_people(site.records, site.engine, io.BytesIO(body), caller.id))
