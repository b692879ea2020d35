"""Discovery and verdicts, as they reach a real mosquitto."""

import asyncio
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
import yaml

from tests.support.mosquitto import Listener, retained
from tests.support.records import visit_event
from tests.support.waiting import DEADLINE, until
from visitant.config.settings import Settings
from visitant.identity.gallery import Member
from visitant.outputs.home_assistant import HomeAssistant
from visitant.outputs.publisher import Publisher
from visitant.sources.status import CameraStatus

ADA, BOB = Member("ada", "Ada 李"), Member("bob", "Bob")


@pytest.fixture
def journal(open_journal):
    return open_journal()


@pytest.fixture
def run_agent(journal, broker):
    """Connects, sends all that there is, and stops. Gives the retained discovery payloads by name."""

    async def run(home_assistant=True, people=(), cameras=("door",), agent="box"):
        listed = [{"id": camera, "url": f"{camera}.mp4"} for camera in cameras]
        settings = Settings(
            agent=agent, mqtt={"url": broker.url}, home_assistant=home_assistant, cameras=listed
        )
        crop = np.zeros((112, 112, 3), np.uint8)
        entities = HomeAssistant(settings, journal.forgetting, lambda: people, lambda event: crop, print)
        statuses = {camera: CameraStatus(online=True) for camera in cameras}
        (publisher := Publisher(settings, journal, statuses, (), entities)).finish()
        await asyncio.wait_for(publisher.run(), DEADLINE)
        held = retained(broker.port)
        return {t.split("/")[-2]: json.loads(held[t]) for t in held if t.startswith("homeassistant/device/")}

    return run


async def test_entities_come_and_go_with_what_they_stand_for(run_agent):
    assert await run_agent(False, [ADA]) == {}
    everything = {"enabled": True, "pause_switch": True, "pictures": "known"}
    configs = await run_agent(everything, [ADA, BOB, Member("eve", "Eve", ignored=True)], ["door", "yard"])
    assert len(configs) == 8
    assert configs["person_ada"]["device"]["name"] == ADA.name
    assert [each["topic"] for each in configs["camera_door"]["availability"]] == [
        "visitant/agent/box/status",
        "visitant/camera/door/state",
    ]
    ids = [entity["unique_id"] for config in configs.values() for entity in config["components"].values()]
    assert len(set(ids)) == len(ids)
    assert (await run_agent(True, [BOB])).keys() == {"camera_door", "person_bob"}
    assert await run_agent(False, [BOB]) == {}


async def test_another_agents_entities_are_left_unless_the_person_was_forgotten(run_agent, journal, records):
    await run_agent(True, [ADA, BOB], ["yard"], agent="other")
    records.erasures.erase("ada")
    journal.forgetting.apply(records.erasures.after(0))
    assert (await run_agent()).keys() == {"camera_door", "camera_yard", "person_bob"}


async def test_only_a_fresh_verdict_fires_and_only_an_allowed_picture_is_sent(run_agent, journal, broker):
    now = datetime.now(UTC)
    with Listener(broker.port) as listener:
        journal.commit(
            [
                visit_event("late", "ada", type="decided", since=now - timedelta(minutes=1)),
                visit_event("cut-off", verdict="uncertain", reason="agent_stopped", since=now),
                visit_event("hers", "ada", type="decided", since=now),
                visit_event("hers", "ada", since=now),
                visit_event("strange", type="decided", since=now),
            ]
        )
        for _ in range(2):
            await run_agent({"enabled": True, "pictures": "known"})
        until(lambda: [each.payload for each in listener.messages].count(b"offline") == 2)
    sent = [each for each in listener.messages if each.topic.endswith(("/verdict", "/picture"))]
    assert [each.topic.rpartition("/")[2] for each in sent] == ["picture", "verdict", "verdict"]
    assert [json.loads(each.payload)["visit"] for each in sent[1:]] == ["hers", "strange"]
    assert not {each.topic for each in sent} & retained(broker.port).keys()


async def test_the_example_automation_names_an_entity_that_exists(run_agent):
    automation = yaml.safe_load((Path(__file__).parents[2] / "examples/automation.yaml").read_text())
    config = (await run_agent(cameras=["front-door"]))["camera_front-door"]
    entity = config["components"]["visit"]
    slug = f"{config['device']['name']} {entity['name']}".lower().replace("-", "_").replace(" ", "_")
    assert automation["triggers"][0]["entity_id"] == f"{entity['platform']}.{slug}"
