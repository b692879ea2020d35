"""Real cameras on loopback: ffmpeg publishes files to mediamtx, which serves RTSP, RTSPS, HLS and WHEP."""

import base64
import hashlib
import subprocess

import yaml

from tests.support.needs import free_port, program
from tests.support.process import Process
from tests.support.tls import self_signed

H264 = ("-c:v", "libx264", "-preset", "ultrafast", "-g", "10", "-pix_fmt", "yuv420p")


def ffmpeg(*arguments):
    subprocess.run([program("ffmpeg"), "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def pattern(path, *options, seconds=2, size="160x120", rate=25):
    """A video with no faces. `options` are ffmpeg's for the output."""
    ffmpeg(
        "-f", "lavfi", "-i", f"testsrc=size={size}:rate={rate}:duration={seconds}", *(options or H264), path
    )
    return path


class MediaMtx(Process):
    """Anyone may publish. With `login`, a (user, password), reading needs it."""

    def __init__(self, folder, login=None, digest=False):
        self._folder = folder
        self.ports = {name: free_port() for name in ("rtsp", "rtsps", "http", "whep", "ice")}
        self.certificate, key = self_signed(folder)
        rtp, srtp = free_port(), free_port()
        addresses = {"rtsp": self.ports["rtsp"], "rtsps": self.ports["rtsps"], "hls": self.ports["http"]}
        addresses |= {"webrtc": self.ports["whep"], "webrtcLocalUDP": self.ports["ice"]}
        addresses |= {"rtp": rtp, "rtcp": rtp + 1, "srtp": srtp, "srtcp": srtp + 1}
        user, password = login or ("any", "")
        if login and not digest:  # hashed, it may hold any character
            password = "sha256:" + base64.b64encode(hashlib.sha256(password.encode()).digest()).decode()
        settings = {
            **{f"{name}Address": f"127.0.0.1:{port}" for name, port in addresses.items()},
            "rtmp": False,
            "srt": False,
            "rtspTransports": ["tcp", "udp"],
            "rtspEncryption": "optional",
            "rtspServerCert": str(self.certificate),
            "rtspServerKey": str(key),
            "rtspAuthMethods": ["digest" if digest else "basic"],
            "hlsVariant": "mpegts",
            "webrtcIPsFromInterfaces": False,
            "webrtcAdditionalHosts": ["127.0.0.1"],
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}]},
                {"user": user, "pass": password, "permissions": [{"action": "read"}]},
            ],
            "paths": {"all_others": None},
        }
        config = folder / "mediamtx.yml"
        config.write_text(yaml.safe_dump(settings))
        super().__init__(
            [program("mediamtx"), config], folder / "mediamtx.log", self.ports["whep"], cwd=folder
        )

    def url(self, name, scheme="rtsp", login=""):
        """`login` goes into the URL as typed: user:password."""
        ending = {"http": "/index.m3u8", "whep": "/whep"}.get(scheme, "")
        return f"{scheme}://{login}{'@' if login else ''}127.0.0.1:{self.ports[scheme]}/{name}{ending}"

    def camera(self, name, video, loop=True):
        """A process that plays the file, as it is encoded, in real time."""
        command = [program("ffmpeg"), "-v", "error", "-re", "-stream_loop", -1 if loop else 0, "-i", video]
        command += ["-c", "copy", "-f", "rtsp", "-rtsp_transport", "tcp", self.url(name)]
        return Process(command, self._folder / f"camera-{name}.log")
