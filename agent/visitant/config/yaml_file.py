"""Reading the YAML file. No error quotes it, since it may hold passwords."""

import re
from pathlib import Path
from typing import Any

import yaml

from visitant.config.camera import is_url
from visitant.config.login import expanded
from visitant.errors import VisitantError

MAX_BYTES = 1 << 20
MAX_VALUES = 200_000
_MERGE, _NULL = "tag:yaml.org,2002:merge", "tag:yaml.org,2002:null"


class _Loader(yaml.SafeLoader):
    """Leaves scalars as text for the settings to convert, or the password 0123 would be read as 83."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [resolver for resolver in resolvers if resolver[0] in (_MERGE, _NULL)]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, value in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise ValueError(f"line {line} repeats the key on line {lines[name]}; keep one of them")
            if name == "password" and value.tag == _NULL:
                raise ValueError(f"the password on line {line} reads as empty; put it in single quotes")
            lines[name] = line
        return node


def _check_count(values: Any) -> None:
    """Aliases can make a short file stand for any number of values."""
    pending = [values]
    for _ in range(MAX_VALUES):
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
        if not pending:
            return
    raise ValueError(f"it has too many values; the limit is {MAX_VALUES}")


def _explain(error: yaml.MarkedYAMLError, content: bytes) -> str:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "'\\t'" in (error.problem or ""):
        return f"line {line} has a tab; use spaces"
    if "\N{NO-BREAK SPACE}".encode() in content:
        return f"line {line} is not valid YAML; retype the no-break spaces that pasting left in the file"
    problem = re.sub(r""" ?['"].*['"]""", " ...", error.problem or "")
    return (
        f"line {line} is not valid YAML ({problem}); "
        "check its indentation, and put passwords and Windows paths in single quotes"
    )


def _anchored(value: Any, folder: Path, key: str = "") -> Any:
    """Drop keys that have no value, and make paths relative to the file's folder."""
    if isinstance(value, dict):
        return {str(k): _anchored(v, folder, str(k)) for k, v in value.items() if v is not None}
    if isinstance(value, list):
        items = [item for item in value if item is not None]
        return [
            _anchored({"url": i} if key == "cameras" and isinstance(i, str) else i, folder) for i in items
        ]
    is_path = key in ("state", "models", "url") or key.endswith("_file")
    if is_path and isinstance(value, str) and value and not is_url(value):
        return folder / expanded(value)
    return value


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError("it is larger than the limit of 1 MiB")
        values = yaml.load(content, _Loader) or {}
        if not isinstance(values, dict):
            raise ValueError("it must consist of `key: value` lines")
        _check_count(values)
        return dict(_anchored(values, path.parent))
    except OSError as error:
        problem = str(error.strerror)
    except yaml.MarkedYAMLError as error:
        problem = _explain(error, content)
    except yaml.YAMLError:
        problem = "it is not Unicode text; save it as UTF-8"
    except RecursionError:
        problem = "it is nested too deeply"
    except ValueError as error:
        problem = str(error)
    raise VisitantError(f"cannot use {path}: {problem}")
