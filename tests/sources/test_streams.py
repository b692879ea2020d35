"""Every kind of live source, against real servers."""

import gc
import ssl
import threading
import time
import weakref
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from urllib.parse import quote

import cv2
import numpy as np
import pytest

from tests.support.mediamtx import H264, MediaMtx, ffmpeg, pattern
from tests.support.needs import free_port
from tests.support.proxy import Proxy
from tests.support.tls import self_signed
from tests.support.waiting import until
from visitant.sources import backlog
from visitant.sources.container import ContainerFeed

PASSWORD = "p@ss#w%rd"
LOGIN = f"viewer:{PASSWORD}"


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "with-sound.mp4"
    return pattern(path, "-f", "lavfi", "-i", "sine=duration=2", *H264, "-c:a", "aac")


@pytest.fixture(scope="module")
def server(tmp_path_factory, video):
    with (
        MediaMtx(tmp_path_factory.mktemp("server"), ("viewer", PASSWORD)) as server,
        server.camera("door", video),
    ):
        server.says("is publishing")
        yield server


@pytest.fixture(autouse=True)
def _webrtc_on_loopback(monkeypatch):
    monkeypatch.setattr("aioice.ice.get_host_addresses", lambda **_: ["127.0.0.1"])


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield http.server_port
        http.shutdown()


def behind_tls(port, certificate, key):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return Proxy(port, tls=context)


def expect_video(notebook, status, size=(160, 120)):
    enough = len(notebook.frames) + 10
    until(lambda: len(notebook.frames) >= enough, lambda: status)
    assert notebook.frames[-1].pixels.size == size
    assert notebook.frames[-1].position is None
    assert all(one.time < following.time for one, following in pairwise(notebook.frames))


@pytest.mark.parametrize(
    ("scheme", "transport"),
    [("rtsp", "tcp"), ("rtsp", "udp"), ("rtsps", "tcp"), ("http", "tcp"), ("whep", "tcp")],
)
def test_video_arrives(server, watching, notebook, caplog, scheme, transport):
    caplog.set_level("INFO", "visitant")
    with watching(
        server.url("door", scheme, LOGIN), transport=transport, ca_file=server.certificate
    ) as status:
        expect_video(notebook, status)
        assert status.online
    assert notebook.reasons[-1] == "agent_stopped"
    assert "online" in caplog.text
    assert PASSWORD not in caplog.text
    assert quote(PASSWORD) not in caplog.text


@pytest.mark.parametrize("scheme", ["rtsp", "http", "whep"])
def test_a_refused_login_is_named_without_the_password(server, watching, caplog, scheme):
    with watching(server.url("door", scheme, "viewer:wr0ng")) as status:
        assert until(lambda: status.fault).cause == "login"
    assert "login was refused" in caplog.text
    assert "wr0ng" not in caplog.text


def test_other_mistakes_are_named(server, watching, tmp_path):
    for url, cause in [
        (server.url("nothing", login=LOGIN), "not_found"),
        (server.url("nothing", "whep", LOGIN), "not_found"),
        (server.url("door", "rtsps", LOGIN), "tls"),
        (f"rtsp://127.0.0.1:{free_port()}/door", "unreachable"),
        (f"whep://127.0.0.1:{free_port()}/door", "unreachable"),
        ("/dev/video99", "not_found"),
    ]:
        with watching(url) as status:
            assert until(lambda: status.fault).cause == cause, status.fault
    with watching(server.url("door", "rtsps", LOGIN), ca_file=self_signed(tmp_path)[0]) as status:
        assert until(lambda: status.fault).cause == "tls"


@pytest.mark.parametrize("scheme", ["http", "whep"])
def test_over_tls_only_a_trusted_camera_gets_the_login(server, watching, notebook, tmp_path, scheme):
    with behind_tls(server.ports[scheme], *(ours := self_signed(tmp_path))) as front:
        url = server.url("door", scheme, LOGIN).replace("://", "s://")
        url = url.replace(f":{server.ports[scheme]}/", f":{front.port}/")
        for distrust in ({}, {"ca_file": server.certificate}):
            with watching(url, **distrust) as status:
                assert until(lambda: status.fault).cause == "tls", status.fault
        assert not notebook.frames
        for trust in ({"ca_file": ours[0]}, {"verify_tls": False}):
            with watching(url, **trust) as status:
                expect_video(notebook, status)
        with watching(url.replace(PASSWORD, "wr0ng"), ca_file=ours[0]) as status:
            assert until(lambda: status.fault).cause == "login"


def test_hls_over_tls_comes_back_after_an_outage(server, watching, notebook, tmp_path, capfd):
    certificate, key = self_signed(tmp_path)
    with (
        behind_tls(server.ports["http"], certificate, key) as front,
        watching(f"https://{LOGIN}@127.0.0.1:{front.port}/door/index.m3u8", ca_file=certificate) as status,
    ):
        until(lambda: status.read > 75, lambda: status)  # more than the first playlist holds
        assert not status.faults
        front.stop()
        until(lambda: status.faults["unreachable"], lambda: status)
        front.start()
        expect_video(notebook, status)
    assert capfd.readouterr().err == ""


def test_a_playlist_cannot_send_the_login_elsewhere(tmp_path, video, watching, notebook):
    logins = {}

    class Files(SimpleHTTPRequestHandler):
        def do_GET(self):
            logins[self.path] = self.headers["Authorization"]
            if self.path.endswith("m3u8") and not logins[self.path].startswith("Digest"):
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Digest realm="camera", nonce="1", qop="auth"')
                self.end_headers()
            else:
                super().do_GET()

    certificate, key = self_signed(tmp_path)
    with (
        serving(partial(Files, directory=tmp_path)) as port,
        behind_tls(port, certificate, key) as camera,
        behind_tls(port, certificate, key) as other,
    ):
        ffmpeg(
            "-i",
            video,
            "-c",
            "copy",
            "-hls_base_url",
            f"https://127.0.0.1:{other.port}/",
            tmp_path / "a.m3u8",
        )
        with watching(f"https://{LOGIN}@127.0.0.1:{camera.port}/a.m3u8", ca_file=certificate) as status:
            expect_video(notebook, status)
    assert logins["/a0.ts"] is None


@pytest.mark.parametrize(("scheme", "port"), [("https", "http"), ("rtsps", "rtsp"), ("wheps", "whep")])
def test_a_trusted_certificate_for_another_host_is_refused(server, watching, tmp_path, scheme, port):
    certificate, key = self_signed(tmp_path, "127.0.0.2")
    with (
        behind_tls(server.ports[port], certificate, key) as front,
        watching(f"{scheme}://{LOGIN}@127.0.0.1:{front.port}/door", ca_file=certificate) as status,
    ):
        assert until(lambda: status.fault or status.online) is not True
        assert status.fault.cause == "tls"


def test_certificate_checks_can_be_turned_off(server, watching, notebook):
    with watching(server.url("door", "rtsps", LOGIN), verify_tls=False) as status:
        expect_video(notebook, status)


def test_h265_with_a_digest_login(tmp_path, watching, notebook):
    video = pattern(
        tmp_path / "a.mp4",
        "-c:v",
        "libx265",
        "-x265-params",
        "keyint=10:log-level=0",
        "-pix_fmt",
        "yuv420p10le",
    )
    with (
        MediaMtx(tmp_path, ("viewer", "p@ss#word"), digest=True) as server,
        server.camera("door", video),
        watching(server.url("door"), username="viewer", password="p@ss#word", rotation=90) as status,
    ):
        expect_video(notebook, status, size=(120, 160))


def test_a_camera_that_is_down_at_first_then_freezes_then_reboots(tmp_path, video, watching, notebook):
    server = MediaMtx(tmp_path)
    with watching(server.url("door")) as status:
        until(lambda: status.faults["unreachable"])
        with server:
            with server.camera("door", video):
                expect_video(notebook, status)
                server.freeze()
                until(lambda: status.faults["frozen"], lambda: status)
                assert not status.online
                assert set(notebook.reasons) == {"camera_lost"}
                server.thaw()
                expect_video(notebook, status)
                server.kill()
                until(lambda: status.faults["closed"], lambda: status)
            server.start()
            with server.camera("door", video):
                expect_video(notebook, status)


def test_a_lost_connection_is_freed_without_the_garbage_collector(server, watching, notebook, monkeypatch):
    feeds, chunks = weakref.WeakSet(), ContainerFeed.chunks
    monkeypatch.setattr(ContainerFeed, "chunks", lambda feed: feeds.add(feed) or chunks(feed))
    gc.disable()
    try:
        with (
            Proxy(server.ports["rtsp"]) as link,
            watching(f"rtsp://{LOGIN}@127.0.0.1:{link.port}/door") as status,
        ):
            expect_video(notebook, status)
            assert feeds
            link.stop()
            until(lambda: status.faults["unreachable"])
            assert not feeds
    finally:
        gc.enable()


def test_corrupt_packets_are_counted_and_the_picture_returns(server, watching, notebook, caplog):
    with (
        Proxy(server.ports["rtsp"]) as link,
        watching(f"rtsp://{LOGIN}@127.0.0.1:{link.port}/door") as status,
    ):
        expect_video(notebook, status)
        link.garble = lambda data: data[:18] + data[18:40][::-1] + data[40:]
        until(lambda: status.corrupt, lambda: status)
        link.garble = bytes
        expect_video(notebook, status)
    assert "corrupt video" in caplog.text


def test_slow_analysis_costs_frames_but_not_the_connection(server, watching, notebook):
    notebook.delay = 0.16  # four times the frame period
    with watching(server.url("door", login=LOGIN)) as status:
        until(lambda: status.unanalysed > 25)
        expect_video(notebook, status)
    assert status.read > 2 * status.analysed
    assert not status.faults


def test_slow_decoding_skips_to_keyframes_and_analyses_what_follows(server, watching, notebook, monkeypatch):
    decode = ContainerFeed._decode
    monkeypatch.setattr(ContainerFeed, "_decode", lambda *given: time.sleep(0.16) or decode(*given))
    monkeypatch.setattr(backlog, "MAX_SECONDS", 0.8)
    with watching(server.url("door", login=LOGIN)) as status:
        until(lambda: status.undecoded)
        skipped = status.undecoded
        until(lambda: status.undecoded > skipped)
        analysed, unanalysed = status.analysed, status.unanalysed
        until(lambda: status.analysed > analysed + 8)
        assert status.unanalysed == unanalysed
    assert not status.corrupt


class Mjpeg(BaseHTTPRequestHandler):
    """Ten frames a second with no timestamps. The sixth is garbage, and the size changes at the tenth."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        for index in range(30):
            jpeg = cv2.imencode(".jpg", np.full((91, 161) if index < 10 else (75, 101), 8 * index, np.uint8))[
                1
            ]
            body = b"\xff\xd8" + b"garbage" * 50 if index == 5 else jpeg.tobytes()
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(body)
            self.wfile.write(head + body + b"\r\n")
            time.sleep(0.1)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_mjpeg_with_a_corrupt_frame_and_a_change_of_size(watching, notebook, tmp_path, scheme):
    certificate, key = self_signed(tmp_path)
    with serving(Mjpeg) as plain, behind_tls(plain, certificate, key) as front:
        port = front.port if scheme == "https" else plain
        with watching(f"{scheme}://127.0.0.1:{port}/video", ca_file=certificate) as status:
            until(lambda: status.faults["closed"], lambda: status)
    assert status.corrupt == 1
    assert list(dict.fromkeys(frame.pixels.size for frame in notebook.frames)) == [(161, 91), (101, 75)]


def test_a_stream_joined_long_before_its_next_keyframe_stays_connected(server, tmp_path, watching, notebook):
    ffmpeg("-f", "lavfi", "-i", "testsrc=size=160x120:duration=9", *H264, "-g", "999", tmp_path / "a.mp4")
    with server.camera("sparse", tmp_path / "a.mp4"):
        server.says("path 'sparse'")
        time.sleep(0.5)
        with watching(server.url("sparse", login=LOGIN)) as status:
            expect_video(notebook, status)
    assert not status.faults["frozen"]
    assert not status.corrupt
