import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic import SecretStr
from sqlalchemy import inspect, text

from tests.support.disk import SmallDisk
from tests.support.needs import free_port
from tests.support.postgres import PASSWORD
from tests.support.proxy import Proxy
from tests.support.records import noise_crop
from visitant.store import postgres_connection
from visitant.store.faults import StoreError
from visitant.store.records import Records
from visitant.store.sqlite import SqliteDatabase
from visitant.store.tables import metadata

OPEN = """
import os, sys
from pathlib import Path
from pydantic import SecretStr
from sqlalchemy import Engine, event
from visitant.store.records import Records

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if sys.argv[3] in statement:
        os.kill(os.getpid(), 9)

Records.open(Path(sys.argv[1]), SecretStr(sys.argv[2]))
print("alembic" in sys.modules)
"""


def opening(state, url, killed_after="no such statement"):
    arguments = [state, url.get_secret_value() if url else "", killed_after]
    return subprocess.Popen([sys.executable, "-c", OPEN, *arguments], stdout=subprocess.PIPE, text=True)


def test_the_migrations_build_the_tables_that_the_code_uses(records):
    with records.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        for table in metadata.sorted_tables:
            built = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert built == table.primary_key.columns.keys()


def test_a_migration_killed_halfway_is_run_again_by_processes_that_start_together(tmp_path, database_url):
    assert opening(tmp_path, database_url, killed_after="CREATE TABLE visits").wait() == -signal.SIGKILL
    starts = [opening(tmp_path, database_url) for _ in range(3)]
    assert sorted(start.communicate()[0] for start in starts) == ["False\n", "False\n", "True\n"]
    with Records.open(tmp_path, database_url) as records:
        assert records.revision() == 0


def test_a_newer_database_is_refused(records, tmp_path, database_url):
    with records.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer Visitant"):
        Records.open(tmp_path / "state", database_url)


def test_a_failed_transaction_undoes_the_operations_inside_it(records):
    with pytest.raises(ZeroDivisionError), records.transaction():
        records.people.add("ada", "Ada")
        assert records.people.count() == 1
        raise ZeroDivisionError
    assert (records.people.count(), records.revision()) == (0, 0)


def test_writers_take_turns(records):
    def add_next(_):
        with records.transaction():
            records.people.add(f"p{records.people.count()}", "Someone")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_next, range(40)))
    assert records.people.count() == 40


def test_state_is_its_owners_alone_even_when_it_was_not(tmp_path):
    state = tmp_path / "100% odd?name"
    state.mkdir(mode=0o755)
    with Records.open(state) as records:
        records.people.add("ada", "Ada")
        modes = {path.name: path.stat().st_mode & 0o777 for path in state.iterdir()}
    assert modes == {"records.db": 0o600, "records.db-wal": 0o600, "records.db-shm": 0o600}
    assert state.stat().st_mode & 0o777 == 0o700


def test_a_damaged_file_is_named_and_left_as_it_is(tmp_path):
    (tmp_path / "records.db").write_bytes(content := os.urandom(8192))
    with pytest.raises(StoreError, match=r"records\.db: it is damaged"):
        Records.open(tmp_path)
    assert (tmp_path / "records.db").read_bytes() == content


def test_a_state_folder_that_is_a_file(tmp_path):
    (tmp_path / "state").touch()
    with pytest.raises(StoreError, match="state folder's path"):
        Records.open(tmp_path / "state")


def test_a_locked_file_can_still_be_read(tmp_path):
    Records.open(tmp_path).close()
    records = Records(SqliteDatabase(tmp_path / "records.db", busy_seconds=0.05))
    with records, closing(sqlite3.connect(tmp_path / "records.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked"):
            records.people.add("ada", "Ada")
        assert records.people.count() == 0
        other.rollback()
        records.people.add("ada", "Ada")


@pytest.mark.parametrize(("pragma", "cause"), [("max_page_count=1", "full"), ("query_only=ON", "read-only")])
def test_a_disk_that_takes_no_more(tmp_path, pragma, cause):
    with Records.open(tmp_path) as records:
        with pytest.raises(StoreError, match=cause), records.database.write() as connection:
            connection.exec_driver_sql(f"PRAGMA {pragma}")
            records.people.add("ada", "Ada")
            records.photos.add("ada", noise_crop(0))
        assert records.people.count() == 0


def test_a_real_disk_that_fills_up_and_then_turns_read_only(tmp_path):
    with SmallDisk(tmp_path / "disk") as disk:
        with Records.open(disk.folder) as records:
            records.people.add("ada", "Ada")
            with disk.full(), pytest.raises(StoreError, match="full"):
                records.photos.add("ada", noise_crop(0))
            records.photos.add("ada", noise_crop(1))
        with disk.full(), pytest.raises(StoreError, match="full"):
            Records.open(disk.folder)
        with Records.open(disk.folder) as records:
            assert records.people.get("ada").photos == 1
        disk.make_read_only()
        for state in (disk.folder, disk.folder / "new"):
            with pytest.raises(StoreError, match="read-only"):
                Records.open(state)


def test_a_scrub_that_runs_out_of_space_gives_back_what_it_took(tmp_path):
    with SmallDisk(tmp_path / "disk") as disk, Records.open(disk.folder) as records:
        records.people.add("ada", "Ada")
        for seed in range(60):
            records.photos.add("ada", noise_crop(seed))
        records.database.scrub()
        (disk.folder / "other").write_bytes(bytes(shutil.disk_usage(disk.folder).free - 1_000_000))
        with pytest.raises(StoreError, match="full"):
            records.database.scrub()
        assert shutil.disk_usage(disk.folder).free > 900_000


def test_records_that_are_absent_are_not_created_for_a_reader(tmp_path):
    assert Records.open_if_present(tmp_path / "state") is None
    assert not (tmp_path / "state").exists()
    Records.open(tmp_path / "state").close()
    with Records.open_if_present(tmp_path / "state") as records:
        assert records.revision() == 0


def test_a_server_that_freezes_with_its_socket_open(postgres, tmp_path, monkeypatch):
    with Proxy(postgres.port) as link:
        url = postgres.empty_database().replace(f":{postgres.port}/", f":{link.port}/")
        with Records.open(tmp_path, SecretStr(url)) as records:
            with monkeypatch.context() as patch, records.database.write() as connection:
                records.database.be_patient(connection)
                patch.setattr(postgres_connection, "PATIENCE", 0.2)
                connection.execute(text("SELECT pg_sleep(0.6)"))
            with (
                monkeypatch.context() as patch,
                pytest.raises(StoreError, match="stopped answering"),
                records.transaction(),
            ):
                records.people.add("ada", "Ada")
                patch.setattr(postgres_connection, "PATIENCE", 0.2)
                link.frozen = True
            link.stop()  # the commit is still on its way, and is lost with the link
            link.start()
            link.frozen = False
            assert records.people.count() == 0
            with monkeypatch.context() as patch, pytest.raises(StoreError, match="server is running"):
                patch.setattr(postgres_connection, "PATIENCE", 0.2)
                link.frozen = True
                records.revision()
            link.frozen = False
            records.people.add("ada", "Ada")


def test_a_server_that_goes_away_and_returns(postgres, tmp_path):
    with Records.open(tmp_path, SecretStr(postgres.empty_database())) as records:
        records.people.add("ada", "Ada")
        postgres.stop()
        try:
            with pytest.raises(StoreError, match="server is running") as caught:
                records.revision()
        finally:
            postgres.start()
        assert PASSWORD not in str(caught.value)
        assert records.people.count() == 1


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("postgresql://visitant:hunter2@127.0.0.1:{port}/postgres", "password authentication failed"),
        ("postgres://visitant:hunter2@127.0.0.1:{closed}/postgres", "server is running"),
        ("postgresql://visitant:my@hunter2@127.0.0.1:{port}/postgres", "%40"),
        ("mysql://visitant:hunter2@127.0.0.1/x", "postgresql://"),
        ("visitant:hunter2", "postgresql://"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(postgres, tmp_path, url, advice):
    with pytest.raises(StoreError, match=advice) as caught:
        Records.open(tmp_path, SecretStr(url.format(port=postgres.port, closed=free_port())))
    assert "hunter2" not in str(caught.value)


def test_scrubs_at_the_same_time_wait_for_each_other(tmp_path):
    """As those of `forget` and of the running agent do."""

    def write_and_scrub(worker):
        with Records.open(tmp_path) as records:
            for number in range(40):
                records.people.add(f"p{worker}-{number}", "Someone")
                records.database.scrub()

    Records.open(tmp_path).close()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write_and_scrub, range(2)))
