import re
from pathlib import Path

import pytest

from visitant.config.settings import Settings, load_settings
from visitant.errors import VisitantError

SAMPLE = Path(__file__).parents[2] / "deploy" / "visitant.yaml"


@pytest.fixture
def load(tmp_path):
    def from_text(text, encoding="utf-8", **flags):
        (tmp_path / "visitant.yaml").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / "visitant.yaml", **flags)

    return from_text


def test_the_sample_equals_the_defaults():
    assert load_settings(SAMPLE) == Settings()


def test_the_samples_commented_lines_are_valid(load):
    text = re.sub(r"(?m)^( *)# (?=[a-z_]+: )|^#(?=  )", r"\1", SAMPLE.read_text())
    settings = load(re.sub(r"(?m)^ *\w+_file: .*", "", text))
    assert settings.cameras[1].zones["street"].ignore
    assert (settings.agent, settings.mqtt.broker.username) == ("hall-box", "visitant")


def test_flags_beat_variables_which_beat_the_file(load, monkeypatch):
    monkeypatch.setenv("VISITANT_MQTT", "mqtt://variable")
    monkeypatch.setenv("VISITANT_MQTT__USERNAME", "007")
    monkeypatch.setenv("VISITANT_CAMERAS", "rtsp://one/a rtsp://two/b")
    monkeypatch.setenv("VISITANT_LISTEN", "0.0.0.0:1")
    monkeypatch.setenv("VISITANT_TEST_DATA", "unrelated")
    monkeypatch.setenv("VISITANT_DEVICE", "")
    text = (
        "mqtt: {url: 'mqtt://file', prefix: home/faces}\ncameras: [a.mp4]\nlisten: localhost:3\ndevice: cpu"
    )
    settings = load(text, listen="[::1]:2", mqtt=None)
    assert (str(settings.mqtt.broker), settings.mqtt.broker.username) == ("mqtt://variable:1883", "007")
    assert (settings.mqtt.prefix, str(settings.listen), settings.device) == ("home/faces", "[::1]:2", "cpu")
    assert [camera.url.host for camera in settings.cameras] == ["one", "two"]
    assert str(load("mqtt: mqtt://file", mqtt="mqtts://flag").mqtt.broker) == "mqtts://flag:8883"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from_windows_editors(load, encoding):
    assert load("mqtt:\r\n  password: pässe\r\n", encoding).mqtt.password.get_secret_value() == "pässe"


@pytest.mark.parametrize("password", ["0123", "1e3", "no", "12:30", "2020-01-01", "a%41"])
def test_a_password_stays_as_typed(load, password):
    settings = load(f"cameras:\n- url: rtsp://admin@cam/\n  password: {password}\n  rotation: 90")
    assert (settings.cameras[0].source.password, settings.cameras[0].rotation) == (password, 90)


def test_secrets_and_paths_are_found_from_the_files_folder(load, tmp_path, monkeypatch):
    (tmp_path / "secret").write_bytes(b"s3cret\r\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    monkeypatch.setenv("VISITANT_DATABASE_FILE", "$CREDENTIALS_DIRECTORY/secret")
    settings = load("mqtt: {url: 'mqtt://me@host', password_file: secret}\ncameras: [a.mp4]")
    assert settings.mqtt.broker.password == settings.database.get_secret_value() == "s3cret"
    assert settings.cameras[0].url == tmp_path / "a.mp4"
    assert "s3cret" not in repr(settings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("camras: []", "did you mean cameras"),
        ("_env_file: x", "unknown key"),
        ("cameras:\n- url: a.mp4\n  pasword: s3cret", r"cameras\[1\].pasword: .* did you mean password"),
        ("cameras:\n- url: a.mp4\n  zones: {a: {ignor: true}}", "did you mean ignore"),
        ("cameras:\n- url: a.mp4\n  id: Front Door", "an id is"),
        ("cameras: rtsp://a:s3cret@cam", "expected a list"),
        ("cameras:\n- rtsp://a:s3cret/x@cam/", "%2F"),
        ("cameras:\n- rtsp:/a:s3cret@cam/", "write the URL as"),
        ("cameras:\n- admin:s3cret@cam/", "write the URL as"),
        ("cameras: [" + "a.mp4, " * 257 + "]", "at most 256"),
        ("mqtt:\n  password: s3cret\n  password: s3cret", "line 3 repeats the key on line 2"),
        ("mqtt:\n  password: *s3cret", "line 2 .* single quotes"),
        ("mqtt:\n  password: !s3cret", "line 2 .* single quotes"),
        ("mqtt:\n  password: #s3cret", "line 2 .* single quotes"),
        ("mqtt: {password:s3cret: x}", "unknown key"),
        ("mqtt:\n  password:s3cret", "write the URL as"),
        ("mqtt:\n\tpassword: s3cret", "line 2 has a tab"),
        ("mqtt: {password_file: missing}", "cannot read password_file"),
        ("mqtt: {prefix: 'a/#'}", "a prefix has no"),
        ("mqtt: {url: 'mqtts://a:s3cret@b', ca_file: visitant.yaml}", "PEM certificates"),
        ("agent:\u00a0box\nmqtt:\n  prefix: x", "no-break"),
        ("listen: 8642", "HOST:PORT"),
        ("history: {days: 0}", "history.days"),
        ("- s3cret", "key: value"),
        ("a: &a [*a]", "too many values"),
        ("[" * 9999, "nested too deeply"),
        (
            "a: &a [x,x,x,x,x,x,x,x,x]\n"
            + "".join(f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefghi", "bcdefghij", strict=True)),
            "too many values",
        ),
        ("#" * (2 << 20), "limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_and_no_password_is_quoted(load, text, message):
    with pytest.raises(VisitantError, match=message) as caught:
        load(text)
    assert "s3cret" not in str(caught.value)


def test_a_legacy_encoding_is_named(load):
    with pytest.raises(VisitantError, match="save it as UTF-8"):
        load("mqtt: {password: pässe}", "cp1252")
