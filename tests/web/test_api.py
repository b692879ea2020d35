"""The API of one agent without cameras, which the tests share."""

import csv
import io
import re
import socket
from datetime import UTC, datetime, timedelta

import httpx
import PIL.Image
import pytest

from tests.support.records import traces, visit_event
from visitant.demo.video import ASTRONAUT, HOPPER
from visitant.web.guard import CONSOLE_HEADER


@pytest.fixture(scope="module")
def shared(open_site, tmp_path_factory):
    with open_site(tmp_path_factory.mktemp("api")) as running:
        yield running


@pytest.fixture
def site(shared):
    yield shared
    for person in shared.json("people")["people"]:
        shared.api.delete(f"people/{person['id']}").raise_for_status()


@pytest.fixture
def browser(site):
    with httpx.Client(base_url=site.agent.url, trust_env=False) as client:
        yield client


def routes(site):
    paths = site.json("openapi.json")["paths"]
    return [(method.upper(), re.sub(r"\{\w+\}", "1", path)) for path in paths for method in paths[path]]


def test_everything_under_api_needs_a_token(site, browser):
    everything = [*routes(site), ("GET", "/openapi.json"), ("GET", "/no-such-thing"), ("GET", "/")]
    assert len(everything) > 30
    for headers in ({}, {"Authorization": "Bearer vst_wrong"}):
        assert {browser.request(m, f"/api{p}", headers=headers).status_code for m, p in everything} == {401}
    assert "default-src 'none'" in browser.get("/").raise_for_status().headers["Content-Security-Policy"]


def test_a_read_only_token_changes_and_exports_nothing(site):
    headers = site.headers("read")
    refused = {(m, p) for m, p in routes(site) if p != "/session" and m != "GET"} - {("POST", "/identify")}
    refused |= {("GET", "/archive"), ("GET", "/tokens"), ("GET", "/audit")}
    assert {site.api.request(m, p, headers=headers).status_code for m, p in refused} == {403}
    assert site.api.get("people", headers=headers).is_success
    assert site.api.post("identify", content=HOPPER.photo.read_bytes(), headers=headers).is_success


def test_the_commands_make_and_revoke_a_token_and_a_link(site, browser, cli, monkeypatch):
    monkeypatch.setenv("VISITANT_STATE", str(site.state))
    (secret,) = cli("token", "create", "a script").stdout.splitlines()
    headers = {"Authorization": f"Bearer {secret}"}
    token = browser.get("/api/session", headers=headers).json()["token"]
    assert (token["role"], token["label"]) == ("read", "a script")
    assert not traces(site.state, secret)
    assert cli("token", "revoke", token["id"]).returncode == 0
    assert browser.get("/api/session", headers=headers).status_code == 401
    assert cli("login").stdout.startswith(f"{site.agent.url}/#login=vst_")


def test_a_link_works_once_and_its_cookie_only_from_the_console(site, browser):
    site.agent.says("#login=")
    link = {CONSOLE_HEADER: re.search(r"#login=(\S+)", site.agent.output)[1]}
    cookie = browser.post("/login", headers=link).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie
    assert browser.post("/login", headers=link).status_code == 401
    assert browser.get("/api/people").is_success
    assert browser.get("/api/people", headers={"Sec-Fetch-Site": "same-site"}).status_code == 401
    assert browser.post("/api/tokens", json={}).status_code == 401
    assert browser.post("/api/tokens", json={}, headers={CONSOLE_HEADER: "1"}).status_code == 201


def test_identify_and_picking_a_face_in_a_group(site, group_photo):
    def identify():
        faces = site.api.post("identify", content=group_photo.read_bytes()).json()["faces"]
        return [face["person"] and face["person"]["name"] for face in faces]

    assert identify() == [None, None]
    refusal = site.api.post("photos", params={"name": "Eileen"}, content=group_photo.read_bytes())
    assert (refusal.status_code, site.json("people")["total"]) == (422, 0)
    site.enrol("Eileen", group_photo, face=2)
    site.enrol("Grace", HOPPER.photo)
    assert identify() == ["Grace", "Eileen"]
    site.api.patch("people/grace", json={"ignored": True}).raise_for_status()
    assert identify() == [None, "Eileen"]


def test_people_are_paged_warned_about_merged_exported_and_forgotten(site, group_photo):
    site.enrol("Grace", HOPPER.photo)
    namesake = site.enrol("Grace", ASTRONAUT.photo, new=True)
    site.enrol("Zoë Twice", group_photo, face=1)
    first = site.json("people", limit=2)
    assert [person["id"] for person in first["people"]] == ["grace", namesake]
    (twice,) = site.json("people", cursor=first["next"])["people"]
    assert (twice["photos"][0]["concern"]["kind"], twice["photos"][0]["concern"]["resembles"]) == (
        "look-alike",
        "grace",
    )

    site.api.post("people/zoe-twice/merge", json={"into": "grace"}).raise_for_status()
    assert [photo["concern"] for photo in site.json("people/grace")["photos"]] == [None, None]
    archive = site.api.get("archive").content
    site.api.patch("people/grace", json={"name": "Rear Admiral"}).raise_for_status()
    site.api.delete("people/grace").raise_for_status()
    assert site.api.get("people/grace").status_code == 404
    assert not traces(site.state, "Rear Admiral")
    assert [each["added"] for each in site.api.post("archive", content=archive).json()] == [2, 0]

    log = site.json("audit", limit=6)
    assert [entry["action"] for entry in log] == ["import", "forget", "rename", "export", "merge", "enroll"]
    assert {entry["actor"] for entry in log} == {site.json("session")["token"]["id"]}


def test_visits_are_filtered_paged_and_exported_as_text(site):
    name = '=HYPERLINK("x"), 李'
    person, start = site.enrol(name, HOPPER.photo), datetime.now(UTC) + timedelta(minutes=1)
    site.records.history.record(
        visit_event(f"v{n}", person if n % 2 else None, since=start + timedelta(seconds=n)) for n in range(7)
    )
    page = site.json("visits", person=person, limit=2)
    assert [visit["id"] for visit in page["visits"]] == ["v5", "v3"]
    assert [visit["id"] for visit in site.json("visits", person=person, cursor=page["next"])["visits"]] == [
        "v1"
    ]
    late = site.json("visits", verdict="stranger", start=(start + timedelta(seconds=3)).isoformat())
    assert [visit["id"] for visit in late["visits"]] == ["v6", "v4"]
    text = site.api.get("visits.csv", params={"person": person}).content.decode("utf-8-sig")
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == [f"'{name}"] * 3
    assert site.json("audit")[0]["action"] == "export_visits"


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "identify", b"", 422),
        ("POST", "identify", b"no picture", 422),
        ("POST", "archive", b"no archive", 422),
        ("POST", "photos?name=%1b", b"x", 422),
        ("POST", "photos?id=nobody", b"x", 404),
        ("POST", "tokens", b'{"label": "\\ud800"}', 422),
        ("POST", "tokens", b" " * 20_000, 413),
        ("PUT", "visits/x/correction", b'{"lesson": "not_them"}', 404),
        ("GET", "visits?cursor=nonsense", None, 422),
        ("GET", "visits?end=0001-01-01T00:00:00%2B23:00", None, 200),
        ("GET", "people?search=%00", None, 422),
        ("GET", "photos/99999999999999999999", None, 422),
        ("GET", "events?after=soon", None, 422),
        ("GET", "cameras/none/live", None, 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_odd_input_gets_a_plain_answer(site, method, path, body, status):
    response = site.api.request(method, path, content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert response.is_success or isinstance(response.json()["detail"], str)


def test_a_small_file_with_too_many_pixels_is_refused(site):
    PIL.Image.new("1", (8000, 7000)).save(photo := io.BytesIO(), "PNG")
    assert site.api.post("identify", content=photo.getvalue()).status_code == 413


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(site):
    head = f"POST /api/identify HTTP/1.1\r\nHost: x\r\nAuthorization: {site.api.headers['Authorization']}\r\n"
    with socket.create_connection(("127.0.0.1", site.agent.port), timeout=60) as connection:
        connection.sendall(f"{head}Content-Length: 50000001\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
