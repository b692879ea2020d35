"""Validation errors in plain words, and without the values, which may be passwords."""

import difflib
import re
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails


def _section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def _keys_under(section: type[BaseModel], place: tuple[int | str, ...]) -> list[str]:
    for step in place:
        if field := section.model_fields.get(str(step)):
            section = _section_in(field.annotation) or section
    return list(section.model_fields)


def _describe(problem: ErrorDetails, root: type[BaseModel]) -> str:
    place = problem["loc"]
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        keys = _keys_under(root, place[:-1])
        close = difflib.get_close_matches(str(place[-1]).lower(), keys, n=1)
        message = f"unknown key; did you mean {close[0]}?" if close else f"unknown key; use {', '.join(keys)}"
    elif problem["type"] in ("model_type", "dict_type"):
        message = "expected indented `key: value` lines"
    elif problem["type"] == "tuple_type":
        message = "expected a list, with a - before each item"
    # A missing space makes `password:secret` one key, so a key is shown only as far as it looks like one.
    steps = [f"[{s + 1}]" if isinstance(s, int) else "." + re.sub(r"(?s)[^\w -].*", "...", s) for s in place]
    return f"{''.join(steps).lstrip('.')}: {message}" if steps else message


def describe(error: ValidationError, root: type[BaseModel]) -> str:
    return "\n  ".join(["the settings are not valid", *(_describe(each, root) for each in error.errors())])
