"""The console in Chromium."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.needs import free_port, program
from tests.support.waiting import DEADLINE
from visitant.demo.video import HOPPER

MARKUP = "<img src=x onerror=alert(1)> & Zoë"

expect.set_options(timeout=DEADLINE * 1000)


@contextmanager
def logged_in(site):
    """By the link that `run` prints. It fails on any script error, policy violation or outside request."""
    faults = []
    site.agent.says("#login=")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.set_default_timeout(DEADLINE * 1000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on(
            "request",
            lambda request: request.url.startswith((site.agent.url, "data:")) or faults.append(request),
        )
        page.goto(re.search(r"\S+#login=\S+", site.agent.output)[0])
        yield page
    assert not faults


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def go_to(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name} · Visitant")


def name_someone(page, name):
    page.get_by_role("dialog").get_by_label("Name").fill(name)
    page.keyboard.press("Enter")


def test_people_and_access(open_site, group_photo, tmp_path):
    (notes := tmp_path / "notes.jpg").write_text("not a photo")
    with open_site(tmp_path) as site, logged_in(site) as page:
        expect(page.get_by_text("No cameras yet")).to_be_visible()
        assert "login=" not in page.url
        go_to(page, "People")
        expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()
        page.locator("input[multiple]").set_input_files([HOPPER.photo, notes, group_photo])
        name_someone(page, MARKUP)
        press(page, "Face 1 from the left")
        expect(page.get_by_role("dialog")).to_contain_text(
            re.compile("Enrolled 2 photos.*notes.jpg.*not a photo")
        )
        press(page, "Close")
        expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)

        page.set_viewport_size({"width": 360, "height": 640})
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360
        press(page.locator(".photo").first, "Remove")
        press(page.get_by_role("dialog"), "Remove")
        expect(page.locator(".photo")).to_have_count(1)
        page.get_by_role("button", name="Rename").press("Enter")
        name_someone(page, "Grace")
        expect(page.get_by_role("heading", level=1)).to_have_text("Grace")
        press(page, "Ignore")
        expect(page.get_by_role("heading", level=1)).to_contain_text("Ignored")

        site.enrol("Amazing Grace", group_photo, face=2)
        press(page, "Merge")
        name_someone(page, "amazing")
        press(page.get_by_role("dialog"), "Merge")
        expect(page.locator(".photo")).to_have_count(2)
        press(page, "Forget")
        press(page.get_by_role("dialog"), "Forget")
        expect(page.get_by_text("Nobody is enrolled yet")).to_be_visible()

        go_to(page, "Access")
        expect(page.get_by_text("Forgot someone")).to_be_visible()
        press(page, "New token")
        page.get_by_label("What it is for").fill("bell")
        page.keyboard.press("Enter")
        secret = page.get_by_label("Token", exact=True).input_value()
        assert site.records.tokens.check(secret, "api").label == "bell"
        press(page, "Done")
        press(page, "Log out")
        expect(page.get_by_role("heading", name="Log in")).to_be_visible()


def test_watching_enrolling_from_a_camera_and_teaching(open_site, door, tmp_path):
    cameras = [door, {"id": "yard", "url": f"rtsp://127.0.0.1:{free_port()}/yard"}]
    with open_site(tmp_path, cameras=cameras, history={"pictures": "all"}) as site, logged_in(site) as page:
        site.enrol("Grace Hopper", HOPPER.photo)
        page.get_by_role("button", name=re.compile(r"^Grace Hopper 9\d")).click()
        expect(page.locator(".chart")).to_contain_text("Grace Hopper")
        expect(page.locator(".strip .kept").first).to_be_visible()
        page.locator(".box.stranger").click()
        expect(page.get_by_role("complementary").get_by_role("heading", level=2)).to_have_text("Stranger")
        press(page, "Enrol this face")
        press(page, "Save as…")
        name_someone(page, "Eileen")
        expect(page.locator(".box.known")).to_have_count(2)
        site.api.patch("people/eileen", json={"ignored": True}).raise_for_status()
        expect(page.locator(".box.known")).to_have_count(1)
        press(page, "Pause")
        expect(page.get_by_text("The stream is closed")).to_be_visible()
        page.get_by_role("link", name="yard").click()
        expect(page.get_by_text("Cannot connect; check the address").first).to_be_visible()

        go_to(page, "Visits")
        page.get_by_label("Verdict").select_option("known")
        expect(row := page.locator(".visits li")).to_have_count(1)
        press(row, "Not them")
        expect(row).to_contain_text("StrangerCorrected")
        press(row, "This is…")
        name_someone(page, "Her sister")
        expect(row).to_contain_text("Her sister")
        assert len(site.json("people/her-sister")["photos"]) == 1
        press(row, "Undo")
        expect(row).to_contain_text("Grace Hopper")
        assert site.api.get("people/her-sister").status_code == 404
        with page.expect_download() as download:
            page.get_by_role("link", name="Export CSV").click()
        assert len(download.value.path().read_text(encoding="utf-8").splitlines()) == 2
