"""Photos and videos as people save them."""

import io
import os
import struct
import subprocess
import zlib

import av
import numpy as np
import PIL.Image
import pytest
from PIL import ImageFilter

from tests.support.needs import program
from visitant.identity.vectors import unit
from visitant.people.crops import decode
from visitant.people.enrolment import examine
from visitant.people.faces import faces_in
from visitant.people.files import File


def saved(image, format, **options):
    image.save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def sideways(image, format):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    return saved(image.transpose(PIL.Image.Transpose.ROTATE_90), format, exif=exif.tobytes())


def on_canvas(size, *placed):
    canvas = PIL.Image.new("RGB", size, "grey")
    for image, at in placed:
        canvas.paste(image, at)
    return canvas


def cut_out(image):
    """Its transparent margin hides another, larger face."""
    canvas = on_canvas((600, 400), (image.resize((400, 400)), (200, 0))).convert("RGBA")
    canvas.putalpha(0)
    canvas.paste(image, (0, 100))
    return canvas


def film(images, rate=4):
    with av.open(stream := io.BytesIO(), "w", format="mp4") as container:
        video = container.add_stream("mpeg4", rate, width=192, height=192, bit_rate=2_000_000)
        for image in [*map(av.VideoFrame.from_image, images), None]:
            container.mux(video.encode(image))
    return stream.getvalue()


@pytest.fixture
def look(local, engine):
    return lambda content, face=None: examine(local, engine, File("x.jpg", content, face))


@pytest.fixture
def likeness(look):
    def cosine(content, reference, face=None):
        examined = look(content, face)
        assert examined.fault == ""
        first, second = (each.samples[0].descriptor.embedding for each in (examined, look(reference)))
        return unit(first) @ unit(second)

    return cosine


def test_every_form_of_a_photo_gives_the_same_face(faces, likeness):
    clean = faces[1][0]
    image = PIL.Image.open(clean)
    wide = on_canvas((300, 200), (image, (0, 0)))
    forms = {
        **{
            f"sideways {kind}": sideways(wide, kind)
            for kind in ("JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF")
        },
        **{kind: saved(image, kind) for kind in ("BMP", "GIF")},
        "CMYK": saved(image.convert("CMYK"), "JPEG", quality=95),
        "transparent": saved(cut_out(image), "PNG"),
        "tight": saved(image.crop((46, 36, 146, 160)), "PNG"),
        "50 megapixel close-up": saved(image.resize((7100, 7100)), "JPEG"),
        "small in 12 megapixels": sideways(on_canvas((3000, 4000), (image, (2100, 900))), "JPEG"),
    }
    cosines = {form: likeness(content, clean) for form, content in forms.items()}
    assert {form: cosine for form, cosine in cosines.items() if cosine < 0.85} == {}


def test_a_small_face_is_cut_from_the_photos_full_resolution(faces, look):
    def detail(content):
        return np.abs(np.diff(decode(look(content).samples[0].crop.png).astype(float), n=2, axis=0)).mean()

    canvas = on_canvas((6400, 600), (PIL.Image.open(faces[1][0]).resize((300, 300)), (3200, 104)))
    jpeg = saved(canvas, "JPEG", quality=95)
    whole = saved(PIL.Image.open(io.BytesIO(jpeg)).crop((3100, 0, 3600, 500)), "PNG")
    assert detail(jpeg) > 0.85 * detail(whole)


def test_sixteen_bits_are_not_clipped(faces, likeness):
    grey = PIL.Image.open(faces[1][0]).convert("L")
    deep = PIL.Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert likeness(saved(deep, "PNG"), saved(grey, "PNG")) > 0.999


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "HEIF"])
def test_boxes_are_in_the_upright_photos_own_pixels(faces, engine, kind):
    photo = on_canvas((3100, 700), (PIL.Image.open(faces[1][0]).resize((400, 400)), (1400, 100)))
    (face,), size = faces_in(engine, io.BytesIO(sideways(photo, kind)))
    x, y, width, height = face.box
    assert size == (3100, 700)
    assert (x + width / 2, y + height / 2) == pytest.approx((1600, 300), abs=40)


def test_a_group_photo_is_refused_until_a_face_is_picked(faces, look, likeness):
    row = [(PIL.Image.open(photos[0]), (192 * place, 0)) for place, photos in enumerate(faces)]
    group = saved(on_canvas((576, 192), *row), "PNG")
    assert look(group).fault.startswith("several faces and none dominant")
    assert all(likeness(group, photos[0], face=number) > 0.9 for number, photos in enumerate(faces, 1))
    assert look(group, face=4).fault == "no face number 4; it has 3"


def test_a_bystander_is_passed_over_but_a_companion_is_not(faces, look, likeness):
    subject, other = (PIL.Image.open(photos[0]).crop((40, 20, 152, 170)) for photos in faces[1:])
    distant = on_canvas((600, 400), (subject.resize((224, 300)), (10, 50)), (other, (450, 50)))
    at_edge = on_canvas((290, 250), (subject, (89, 50)), (other, (201, 50)))
    beside = on_canvas((350, 250), (subject.resize((123, 165)), (113, 40)), (other, (226, 50)))
    assert likeness(saved(distant, "PNG"), faces[1][0]) > 0.85
    assert likeness(saved(at_edge, "PNG"), faces[1][0]) > 0.85
    assert look(saved(beside, "PNG")).fault.startswith("several faces")


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_each_unusable_file_has_its_reason(faces, look, tmp_path):
    photo = faces[1][0]
    header = b"IHDR" + struct.pack(">IIBBBBB", 12_000, 12_000, 8, 2, 0, 0, 0)
    vast = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"
    with (tmp_path / "heavy").open("wb") as heavy:
        heavy.truncate(250_000_001)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "other.mp4").write_bytes(film([PIL.Image.open(photo)]))
    reasons = {
        "no face": saved(PIL.Image.new("RGB", (1, 3000)), "PNG"),
        "too poor": saved(PIL.Image.open(photo).filter(ImageFilter.GaussianBlur(7)), "PNG"),
        "a damaged photo": photo.read_bytes()[:2000],
        "an empty file": b"",
        "not a photo or a video": f"ffconcat version 1.0\nfile {tmp_path}/other.mp4\n".encode(),
        "120 megapixels": vast,
        "250 MB": tmp_path / "heavy",
        "not a file": tmp_path / "pipe",
        "No such file": tmp_path / "missing.jpg",
        "longer than the limit": film([PIL.Image.new("RGB", (192, 192))] * 70, rate=1),
    }
    faults = {reason: look(content).fault for reason, content in reasons.items()}
    assert {reason: fault for reason, fault in faults.items() if reason not in fault} == {}


def test_heic_without_its_extra_names_the_extra(faces, look, monkeypatch):
    content = saved(PIL.Image.open(faces[1][0]), "HEIF")
    monkeypatch.delitem(PIL.Image.OPEN, "HEIF")
    assert "visitant[heic]" in look(content).fault


def test_a_video_keeps_its_sharp_and_varied_frames_of_the_main_person(faces, look):
    sharp = [PIL.Image.open(photo) for photo in faces[1]]
    blurred = sharp[0].filter(ImageFilter.GaussianBlur(7))
    samples = look(film([blurred, *[sharp[0]] * 6, PIL.Image.open(faces[0][0]), *sharp[1:]])).samples
    kept = unit(np.stack([sample.descriptor.embedding for sample in samples]))
    wanted = unit(np.stack([look(photo).samples[0].descriptor.embedding for photo in faces[1]]))
    assert len(kept) == 3
    assert (kept @ wanted.T).max(axis=0).min() > 0.9


def test_a_video_of_two_people_in_turn_is_refused(faces, look):
    assert "several people" in look(film([PIL.Image.open(photo) for photo in faces[0] + faces[1]])).fault


def test_a_phones_sideways_video(faces, likeness, tmp_path):
    (tmp_path / "a.mp4").write_bytes(film([PIL.Image.open(faces[1][0]).rotate(-90)] * 2))
    command = [
        program("ffmpeg"),
        "-v",
        "error",
        "-i",
        "a.mp4",
        "-c",
        "copy",
        "-metadata:s:v",
        "rotate=90",
        "b.MOV",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert likeness(tmp_path / "b.MOV", faces[1][0]) > 0.85
