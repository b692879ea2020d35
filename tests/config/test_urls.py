from urllib.parse import quote, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from visitant.config.camera import SCHEMES, Camera, with_ids
from visitant.config.urls import Url


def parse(text):
    return Url.parse(text, SCHEMES)


def ids(*sources):
    return [camera.id for camera in with_ids(tuple(map(Camera.model_validate, sources)))]


@pytest.mark.parametrize("password", ["p@ss", "p#ss", "100%", "5%0ff", "a%ffb", "a@b%41", "a:b?c", "pä ß"])
def test_a_password_may_be_typed_raw(password):
    url = parse(f"rtsp://me@home.org:{password}@cam:554/live?x=1")
    assert (url.username, url.password, url.host, url.path) == ("me@home.org", password, "cam", "/live?x=1")


@given(st.text(min_size=1).filter(str.isprintable))
def test_any_encoded_password_reaches_the_client_and_nothing_else(password):
    url = parse(f"rtsp://admin:{quote(password, safe='')}@[::1]:554/live?pwd=x@y")
    assert unquote(urlsplit(url.reveal()).password) == password
    assert str(url) == repr(url) == "rtsp://[::1]:554"


@pytest.mark.parametrize(
    "text", ["rtsp://a:12/cret@cam/x", "rtsp://a:s@e/cret@cam", "ftp://cam", "rtsp://cam:0"]
)
def test_an_ambiguous_or_wrong_url_is_refused(text):
    with pytest.raises(ValueError, match=r"URL|port"):
        parse(text)


def test_an_id_depends_on_the_stream_but_not_on_its_login():
    [plain] = ids("rtsp://10.0.0.5/main?password=a")
    assert plain.startswith("10-0-0-5-")
    assert ids("rtsp://admin:new@10.0.0.5/main?password=b") == [plain]
    assert ids("rtsp://10.0.0.5/sub?password=a") != [plain]


def test_files_get_ids_from_their_stems_and_never_share_one():
    assert ids("in/Front Dóor.MP4", "/dev/video0") == ["front-door", "video0"]
    assert len(set(ids("a/clip.mp4", "b/clip.mp4", "门.mp4", "窗.mp4"))) == 4
    with pytest.raises(ValueError, match="two have the id"):
        ids({"url": "a.mp4", "id": "x"}, {"url": "b.mp4", "id": "x"})
