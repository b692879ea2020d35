import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.records import traces, visit_event
from visitant.store.journal import Journal

KILLED_AT_THE_FIFTH_PHOTO = """
import itertools, os
from sqlalchemy import Engine, event
from visitant.cli.app import main

photos = itertools.count(1)

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith("INSERT INTO photos") and next(photos) == 5:
        os.kill(os.getpid(), 9)

main()
"""


@pytest.fixture
def folder(tmp_path, faces):
    for name, photos in zip(["Ada_Lovelace", "Bob_[bold]"], faces, strict=False):
        (tmp_path / "photos" / name).mkdir(parents=True)
        for photo in photos:
            shutil.copy(photo, tmp_path / "photos" / name)
    return tmp_path / "photos"


def enrolled(records):
    return {person.name: person.photos for person in records.people.page()}


def test_enrolment_killed_halfway_leaves_whole_people_and_can_be_run_again(cli, folder, local):
    (folder / "Ada_Lovelace" / "notes\x1b[2J.txt").write_text("hello")
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_THE_FIFTH_PHOTO, "enroll", folder])
    assert killed.returncode == -signal.SIGKILL
    assert enrolled(local) == {"Ada Lovelace": 3}

    again = cli("enroll", folder)
    assert again.returncode == 0
    assert "left out Ada_Lovelace/notes\\u001b[2J.txt: not a photo" in again.stdout
    assert "Enrolled 3 photos of 1 person (id bob-bold); 3 already enrolled, 1 left out." in again.stdout
    assert enrolled(local) == {"Ada Lovelace": 3, "Bob [bold]": 3}


def test_the_exit_status_says_whether_anything_is_enrolled(cli, add, local, faces, tmp_path):
    add(local, "Ada", faces[0][0], id="e1")
    (tmp_path / "staff.csv").write_text(f"id,name,photo\nE1,Ada,{faces[0][0]}")
    assert cli("enroll", tmp_path / "staff.csv").returncode == 0
    failed = cli("enroll", "--name", "Bob", tmp_path / "missing.jpg")
    assert (failed.returncode, failed.stderr.splitlines()[-1]) == (1, "error: Nothing could be enrolled.")


def test_people_are_managed_without_the_models(cli, add, local, faces, tmp_path):
    def people(*arguments):
        no_models = {**os.environ, "VISITANT_MODELS": str(tmp_path)}
        done = cli("people", *arguments, env=no_models, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stderr
        return done.stdout

    add(local, "Ada", *faces[0][:2])
    add(local, "Ada L", faces[0][2])
    local.history.record([visit_event("v", "ada-l")])
    people("merge", "Ada L", "Ada")
    people("rename", "ada", "[red]Ада[/red]")
    people("ignore", "ada")
    people("remove-photo", 2)
    assert len(people("photos", "ada", "--save", tmp_path / "crops").splitlines()) == 3
    assert sorted(path.name for path in (tmp_path / "crops").iterdir()) == ["1.png", "3.png"]
    assert people().splitlines()[1].endswith("door  [red]Ада[/red] (ignored)")
    (person,) = json.loads(people("--json"))
    assert (person["photos"], person["last_seen"]) == (
        2,
        {"camera": "door", "time": "2020-01-01T00:00:01.000Z"},
    )


def test_an_export_is_private_replaces_nothing_and_imports_elsewhere(cli, add, local, faces, tmp_path):
    add(local, "Ada", faces[0][0])
    archive = tmp_path / "people.zip"
    assert cli("people", "export", archive).returncode == 0
    assert archive.stat().st_mode & 0o777 == 0o600
    assert "File exists" in cli("people", "export", archive).stderr
    (config := tmp_path / "elsewhere.yaml").write_text(f"state: {tmp_path / 'elsewhere'}")
    environment = {name: value for name, value in os.environ.items() if name != "VISITANT_STATE"}
    environment["XDG_DATA_HOME"] = str(tmp_path)
    done = cli("people", "--config", config, "import", archive, env=environment)
    assert done.stdout == "Imported 1 person, with 1 new photo.\n"
    assert (tmp_path / "elsewhere" / "records.db").exists()


def test_forget_leaves_no_trace_in_any_state_file(cli, add, local, engine, faces, tmp_path):
    state = tmp_path / "state"
    add(local, "Ada Lovelace", *faces[0])
    add(local, "Bob Kept", faces[1][0])
    events = [visit_event(kind, "ada-lovelace", type=kind) for kind in ("decided", "ended")]
    with closing(Journal(state, max_events=100, keep_history=True)) as journal:
        local.history.record(journal.commit(events))
    row = local.photos.gallery(engine.model)[0]
    crop = local.photos.crops([row.photo_id])[row.photo_id]
    needles = ["Ada Lovelace", "ada lovelace", "ada-lovelace", events[0].person.name]
    needles += [row.vector[:32], crop.png[200:232], crop.digest, crop.source]
    assert traces(state, *needles) == needles

    assert cli("forget", "Ada_Lovelace", stdin=subprocess.DEVNULL).returncode == 0
    assert traces(state, *needles) == []
    assert enrolled(local) == {"Bob Kept": 1}
    assert add(local, "Ada Lovelace", faces[0][0]).person_id == "ada-lovelace"


def test_forget_asks_first_in_a_terminal(cli, local):
    local.people.add("ada", "Ada")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    assert cli("forget", "Ada", stdin=terminal).returncode == 1
    os.close(keyboard)
    os.close(terminal)
    assert local.people.count() == 1
