"""Keeps the engine's gallery, and the journal's forget markers, in step with the records."""

import logging

from visitant.engine import Engine
from visitant.heap import return_free_memory
from visitant.people.gallery import Enrolled, load_enrolled
from visitant.store.journal import Journal
from visitant.store.records import Records

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5


class GalleryKeeper:
    enrolled: Enrolled
    """What the gallery was built from, once it has been refreshed."""

    def __init__(self, records: Records, engine: Engine, journal: Journal) -> None:
        self._records = records
        self._engine = engine
        self._journal = journal
        self._revision: int | None = None

    def refresh(self) -> bool:
        """Blocks. Whether anything changed."""
        revision = self._records.revision()
        if revision == self._revision:
            return False
        # In this order the gallery is at least as new as the markers, and in use before they take effect.
        markers = self._records.erasures.after(self._journal.forgetting.latest)
        self.enrolled = load_enrolled(self._records, self._engine)
        self._engine.gallery = self.enrolled.gallery(self._engine)
        self._journal.forgetting.apply(markers)
        self._revision = revision
        return_free_memory()
        log.info("people enrolled: %d", len(self._engine.gallery))
        return True
