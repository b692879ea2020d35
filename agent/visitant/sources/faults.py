"""What can go wrong with a camera."""

from typing import Literal

from visitant.errors import VisitantError

Cause = Literal[
    "unreachable", "login", "not_found", "tls", "frozen", "closed", "corrupt", "unsupported", "analysis"
]

_MESSAGES: dict[Cause, str] = {
    "unreachable": "cannot connect; check the address and that the camera is on",
    "login": "the login was refused; check the user name and password",
    "not_found": "there is no such stream; check the path in the URL",
    "tls": "no trusted TLS connection; set ca_file to the camera's certificate, or check the port",
    "frozen": "the video froze; check the network, or restart the camera",
    "closed": "the camera closed the stream; if it keeps doing so, check how many viewers it allows",
    "corrupt": "the video is damaged",
    "unsupported": "this is not video that can be read, or part is missing; check that it plays elsewhere",
    "analysis": "recognition failed",
}


class SourceError(VisitantError):
    """`cause` is for metrics, and the message for people. Neither holds a URL."""

    def __init__(self, cause: Cause, message: str = "", *, detail: object = "") -> None:
        super().__init__((message or _MESSAGES[cause]) + (f" ({detail})" if detail else ""))
        self.cause = cause
