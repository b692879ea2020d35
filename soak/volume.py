"""Visits at full speed, through the agent's own pipeline, journal, history and publisher."""

from soak.replay import CAMERAS
from soak.rig import Rig
from tests.support.waiting import until
from visitant.store.records import Records


def volume(folder, visits):
    with Rig(folder) as rig:
        # The replay takes the place of the connections, so nothing is opened.
        cameras = [{"id": f"replay-{number}", "url": "rtsp://127.0.0.1:1"} for number in range(CAMERAS)]
        rig.start(folder / "state", cameras, f"import soak.replay; soak.replay.install({visits})")
        verdicts = rig.ledger.verdicts
        with rig.usage:
            while (ended := verdicts.total()) < visits:
                until(lambda: verdicts.total() >= min(ended + 100, visits), lambda: rig.agent.output)
        print(f"{verdicts.total() / rig.usage.seconds:.0f} visits a second")
        problems = rig.usage.review() + rig.finish()
        with Records.open(rig.state) as records, records.database.read() as connection:
            recorded = connection.exec_driver_sql("SELECT count(*) FROM visits").scalar_one()
        if recorded != verdicts.total():
            problems.append(f"the history has {recorded} of {verdicts.total()} visits")
        if verdicts["known"] * 2 != verdicts.total():
            problems.append(f"half the visits are of someone enrolled, but the verdicts are {dict(verdicts)}")
        return problems
