"""The records (people, photos, history) and the journal (outbox, open visits)."""
