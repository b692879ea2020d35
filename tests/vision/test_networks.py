from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from tests.support.people import photos_of, unseen_people
from visitant.engine import load_models
from visitant.identity.vectors import unit
from visitant.lab.opencv_loop import OpenCvLoop
from visitant.vision.align import align
from visitant.vision.bfloat16 import Bfloat16, is_native
from visitant.vision.frame import BgrPixels


def test_detector_alignment_and_embedder_agree_with_opencv(engine, models, data):
    opencv = OpenCvLoop(models)
    opencv.detector.setInputSize((192, 192))
    for folder in unseen_people(data, 1, 12):
        image = cv2.resize(photos_of(folder)[0], (192, 192))
        theirs = opencv.detector.detect(image)[1]
        (ours,) = engine.vision.detector.detect([image], 0.8)
        assert len(ours) == len(theirs) > 0
        for face, row in zip(ours, theirs, strict=True):
            np.testing.assert_allclose([*face.box, *face.landmarks.ravel(), face.score], row, atol=0.01)
        crop, their_crop = align(BgrPixels(image), ours[0]), opencv.recogniser.alignCrop(image, theirs[0])
        assert np.abs(crop.astype(int) - their_crop).mean() < 1
        (embedding,) = engine.vision.embedder.run(their_crop[None])
        np.testing.assert_allclose(embedding, opencv.recogniser.feature(their_crop), atol=1e-4)


def test_openvino_is_taken_where_it_helps_and_embeds_alike(engine, settings, data):
    vision, _ = load_models(settings.model_copy(update={"device": "auto"}))
    assert isinstance(vision.embedder, Bfloat16) == (is_native() and vision.device == "cpu")
    crops = [engine.portraits(photos_of(folder)[0])[0].crop for folder in unseen_people(data, 1, 24)]
    with ThreadPoolExecutor(8) as cameras:
        ours = np.concatenate(list(cameras.map(vision.embed, np.split(np.stack(crops), 8))))
    theirs = engine.vision.embed(crops)
    assert (unit(ours) * unit(theirs)).sum(axis=1).min() > 0.998
    np.testing.assert_allclose(engine.iconicity(ours), engine.iconicity(theirs), atol=0.02)


@pytest.mark.parametrize("framing", ["huge", "tight", "far"])
def test_a_photo_is_understood_however_it_is_framed(engine, data, framing):
    photo = photos_of(unseen_people(data, 3, 1)[0])[0]
    plain = engine.portraits(photo)[0]
    x, y, width, height = plain.box
    framed = {
        "huge": lambda: cv2.resize(photo, None, fx=16, fy=16),
        "tight": lambda: cv2.resize(photo[y : y + height, x : x + width], None, fx=6, fy=6),
        "far": lambda: cv2.copyMakeBorder(photo, 900, 900, 1400, 1400, cv2.BORDER_CONSTANT),
    }[framing]()
    first, second = unit(engine.vision.embed([plain.crop, engine.portraits(framed)[0].crop]))
    assert first @ second > 0.75
