"""Checks a set-up without changing it. A check says what it found, or raises with what to do."""
