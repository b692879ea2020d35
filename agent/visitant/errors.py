"""The one kind of error that users see."""


class VisitantError(Exception):
    """Something the user can put right. The message names the cause and says what to do."""
