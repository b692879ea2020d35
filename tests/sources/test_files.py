import shutil

import pytest

from tests.support.mediamtx import H264, ffmpeg, pattern
from tests.support.waiting import until
from visitant.config.camera import Camera
from visitant.sources.faults import SourceError
from visitant.sources.files import scan_file
from visitant.sources.opening import check_usable


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("b-frames.mp4", ("-c:v", "libx264", "-pix_fmt", "yuv420p")),
        ("b-frames.avi", ("-c:v", "libx264", "-pix_fmt", "yuv420p")),
        ("no timestamps.h264", H264),
        ("late start.ts", (*H264, "-output_ts_offset", "5000")),
        ("longer sound.mkv", ("-f", "lavfi", "-i", "sine=duration=9", *H264)),
        ("grey.mkv", ("-c:v", "ffv1", "-pix_fmt", "gray")),
    ],
)
def test_every_frame_comes_with_its_position(tmp_path, notebook, name, options):
    list(scan_file(pattern(tmp_path / name, *options), notebook))
    assert len(notebook.frames) == 50
    assert [frame.position for frame in notebook.frames] == pytest.approx(
        [n / 25 for n in range(50)], abs=0.2
    )
    assert notebook.reasons == ["left"]


def test_a_name_is_only_ever_a_name(tmp_path, notebook, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.move(pattern(tmp_path / "a.mp4"), "tcp:09:30 100%d.mp4")
    list(scan_file("tcp:09:30 100%d.mp4", notebook))
    assert len(notebook.frames) == 50


def test_rotation_metadata_is_applied(tmp_path, notebook):
    ffmpeg("-i", pattern(tmp_path / "a.mp4"), "-c", "copy", "-metadata:s:v", "rotate=90", tmp_path / "b.mp4")
    list(scan_file(tmp_path / "b.mp4", notebook))
    assert notebook.frames[0].pixels.size == (120, 160)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_truncated_file_is_read_as_far_as_it_goes_and_reported(tmp_path, notebook, name):
    path = pattern(tmp_path / name, *H264, "-movflags", "faststart", seconds=4)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(SourceError, match="cut off"):
        list(scan_file(path, notebook))
    assert 25 < len(notebook.frames) < 75
    assert notebook.reasons == ["camera_lost"]


def test_damage_in_the_middle_is_passed_over_and_reported(tmp_path, notebook):
    path = pattern(tmp_path / "a.mp4", seconds=4)
    content = bytearray(path.read_bytes())
    content[20_000:30_000] = b"\xff" * 10_000
    path.write_bytes(content)
    with pytest.raises(SourceError, match="cannot be decoded"):
        list(scan_file(path, notebook))
    assert notebook.frames[-1].position == pytest.approx(3.96)


def test_what_is_no_usable_video_is_refused(tmp_path, notebook):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("Not a video.\n" * 500)
    (tmp_path / "huge.y4m").write_text("YUV4MPEG2 W9000 H9000 F1:1 Cmono\n")
    ffmpeg("-f", "lavfi", "-i", "sine=duration=1", tmp_path / "sound.wav")
    for name, message in [
        ("missing.mp4", "No such file"),
        ("empty.mp4", "not video"),
        ("notes.txt", "no video"),
        ("sound.wav", "no video"),
        ("huge.y4m", "limit"),
    ]:
        with pytest.raises(SourceError, match=message):
            list(scan_file(tmp_path / name, notebook))
    assert not notebook.frames


def test_a_watched_file_plays_once(tmp_path, watching, notebook):
    with watching(pattern(tmp_path / "a.mp4", seconds=1)) as status:
        until(lambda: notebook.reasons)
    assert (notebook.reasons, status.read, status.fault) == (["left"], 25, None)


@pytest.mark.skipif(bool(shutil.which("nvidia-smi")), reason="there is a GPU")
def test_nvdec_without_a_gpu_is_explained():
    with pytest.raises(SourceError, match="no NVIDIA GPU"):
        check_usable(Camera(url="rtsp://127.0.0.1/door", nvdec=True))
