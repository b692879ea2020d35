"""Which models there are, and where their files come from."""

import hashlib
import logging
from pathlib import Path
from typing import Literal

import platformdirs
import yaml
from pydantic import Field, TypeAdapter, ValidationError

from visitant.config.section import Section
from visitant.errors import VisitantError

log = logging.getLogger(__name__)

_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"
"""A wheel carries the repository's `models` folder inside the package."""


class ModelFile(Section):
    file: str
    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    repo: str | None = None
    licence: str | None = None


class EmbedderFile(ModelFile):
    """A network from aligned 112 x 112 faces, as (pixel - mean) / std, to vectors of any length."""

    channels: Literal["rgb", "bgr"] = "rgb"
    mean: float = 127.5
    std: float = Field(default=127.5, gt=0)


class Manifest(Section):
    detector: ModelFile
    embedders: dict[str, EmbedderFile]

    def embedder(self, name: str) -> EmbedderFile:
        if name not in self.embedders:
            raise VisitantError(
                f"there is no embedder named {name!r}, only {', '.join(self.embedders)}. "
                "Add it to manifest.yaml in the VISITANT_MODELS folder."
            )
        return self.embedders[name]


def cache_folder() -> Path:
    return platformdirs.user_cache_path("visitant")


def read_manifest(folder: Path | None) -> Manifest:
    """The shipped manifest, and the embedders that a manifest in the user's folder adds."""
    shipped = Manifest.model_validate(yaml.safe_load((SHIPPED / "manifest.yaml").read_bytes()))
    if folder is None or not (path := folder / "manifest.yaml").is_file():
        return shipped
    try:
        added = TypeAdapter(dict[str, EmbedderFile]).validate_python(
            yaml.safe_load(path.read_bytes())["embedders"]
        )
    except (yaml.YAMLError, ValidationError, KeyError, TypeError) as error:
        raise VisitantError(f"{path} must list `embedders`, each with `file` and `sha256`: {error}") from None
    return Manifest(detector=shipped.detector, embedders=shipped.embedders | added)


def locate(models: list[ModelFile], folder: Path | None) -> list[Path]:
    """Each model's checked file: from the user's folder if there is one, else from the hub, once."""
    home = folder or cache_folder() / "models"
    if folder is None:
        for model in models:
            if not _intact(model, home) and not _download(model, home):
                break
    if missing := [model for model in models if not (home / model.file).is_file()]:
        cause = f"{folder} lacks model files" if folder else "the models could not be downloaded"
        raise VisitantError(
            f"{cause}. Put these in one folder, and set VISITANT_MODELS to it:\n"
            + "\n".join(f"  {_origin(model)}" for model in missing)
        )
    for model in models:
        if not _intact(model, home):
            raise VisitantError(
                f"{home / model.file} is truncated or is another file (its SHA-256 is not {model.sha256}). "
                f"Replace it with {_origin(model)}"
            )
    return [home / model.file for model in models]


def _origin(model: ModelFile) -> str:
    return f"{model.file} from https://huggingface.co/{model.repo}" if model.repo else model.file


def _intact(model: ModelFile, folder: Path) -> bool:
    path = folder / model.file
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == model.sha256


def _download(model: ModelFile, folder: Path) -> bool:
    from huggingface_hub import hf_hub_download

    if model.repo is None:
        return False
    log.info("downloading %s", _origin(model))
    try:
        hf_hub_download(model.repo, model.file, local_dir=folder, force_download=True)
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the system's
        log.warning("the download failed: %s", str(error.__cause__ or error).partition("\n")[0])
        return False
    return True
