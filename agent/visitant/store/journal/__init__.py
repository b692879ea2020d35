"""What one agent must not lose in a crash: always local SQLite, whatever holds the records."""

from visitant.store.journal.journal import Journal, forget_in_journal

__all__ = ["Journal", "forget_in_journal"]
