import gc
import tracemalloc

import av
import numpy as np
import pytest

from tests.support.people import enrol, photos_of, unseen_people
from tests.visits.stage import Actor, frame, known, pictures, play, stories
from visitant.config.recognition import View, Zone
from visitant.sources.files import scan_file
from visitant.visits.observer import Observer

STRANGER = known("stranger")


def test_a_known_face_and_a_stranger(engine, cast):
    ada, _, eve = cast
    events = play(
        engine.pipeline("door"), lambda time: [(ada, 150 + 20 * time, 180, 90), (eve, 480, 180, 90)], 4
    )
    assert sorted(stories(events)) == [known("ada"), STRANGER]
    assert [event.seq for event in events] == list(range(1, 7))
    named = next(event for event in events if event.person)
    assert named.position < 0.5
    assert named.box[0] < 150 < named.box[0] + named.box[2]


def test_a_faint_resemblance_delays_the_stranger_verdict_until_the_face_has_lingered(engine, cast, data):
    faint = Actor(engine, "faint", photos_of(unseen_people(data, 5, 3)[2]))
    events = play(engine.pipeline("door"), lambda _: [(faint, 300, 180, 90)], 7)
    assert stories(events) == [STRANGER]
    assert events[1].position > 5


@pytest.mark.parametrize(("frames", "visits"), [(1, 0), (2, 0), (8, 1)])
def test_a_flicker_is_no_visit(engine, cast, frames, visits):
    script = lambda time: [(cast[0], 300, 180, 90)] * (round(time * 15) < frames)  # noqa: E731
    assert len(stories(play(engine.pipeline("door"), script, 2))) == visits


@pytest.mark.parametrize("speed", [60, 150, 300])
def test_names_stay_with_people_who_cross(engine, cast, speed):
    ada, bob, _ = cast
    pipeline = engine.pipeline("door")

    def script(time):
        return [(ada, 140 + speed * time, 180, 90), (bob, 500 - speed * time, 185, 90)]

    def check(time):
        places = {actor.name: x for actor, x, *_ in script(time)}
        for face in pipeline.in_view():
            if face.person and abs(places["ada"] - places["bob"]) > 200:
                assert abs(face.box[0] + face.box[2] / 2 - places[face.person.id]) < 100

    assert sorted(stories(play(pipeline, script, 400 / speed, check))) == [known("ada"), known("bob")]


@pytest.mark.parametrize("gap", [0, 0.3, 2])
@pytest.mark.parametrize(("first", "second"), [(0, 1), (0, 2), (2, 0)])
def test_someone_in_the_same_spot_gets_a_visit_of_their_own(engine, cast, gap, first, second):
    pipeline = engine.pipeline("door")

    def script(time):
        return [(cast[first if time < 3 else second], 300, 180, 100)] * (not 3 <= time < 3 + gap)

    def check(time):
        if time > 3.4 + gap:
            assert all(not face.person or face.person.id == cast[second].name for face in pipeline.in_view())

    expected = [known("ada"), known("bob"), STRANGER]
    assert stories(play(pipeline, script, 6 + gap, check)) == [expected[first], expected[second]]


@pytest.mark.parametrize(("hidden", "visits"), [(1, 1), (3.5, 1), (6, 2)])
def test_a_face_hidden_for_a_few_seconds_stays_in_its_visit(engine, cast, hidden, visits):
    def script(time):
        return [(cast[0], 200 if time < 1 else 420, 180, 90)] * (not 1 <= time < 1 + hidden)

    assert stories(play(engine.pipeline("door"), script, hidden + 2)) == [known("ada")] * visits


def test_one_name_is_never_on_two_faces(engine, cast):
    events = play(engine.pipeline("door"), lambda _: [(cast[0], 160, 180, 100), (cast[0], 480, 180, 80)], 3)
    assert sorted(stories(events)) == [known("ada"), ["started uncertain", "ended uncertain"]]


def test_a_slow_approach_is_named_and_never_a_stranger(engine, cast):
    events = play(engine.pipeline("door"), lambda time: [(cast[0], 320, 180, 8 * 1.12**time)], 20, rate=10)
    assert stories(events) == [known("ada")]


@pytest.mark.parametrize("b_frames", [0, 3])
def test_a_40_pixel_face_for_half_a_second_between_keyframes_of_1080p(engine, cast, tmp_path, b_frames):
    """Three times over, at different moments of the search's rhythm."""

    def script(time):
        starts = zip(cast, (0.7, 1.83, 2.97), (300, 960, 1700), strict=True)
        return [(actor, x, 700, 40) for actor, start, x in starts if 0 <= time - start < 0.5]

    rng = np.random.default_rng(0)
    grain = rng.integers(0, 7, (1140, 1920, 1), np.uint8)
    with av.open(tmp_path / "door.mp4", "w") as file:
        options = {
            "preset": "superfast",
            "x264-params": f"keyint=600:scenecut=0:bframes={b_frames}:b-adapt=0",
        }
        stream = file.add_stream("libx264", 30, options, width=1920, height=1080, bit_rate=4_000_000)
        for _, image in pictures(script, 4, (1920, 1080), 30):
            noisy = image + grain[rng.integers(60) :][:1080]
            file.mux(stream.encode(av.VideoFrame.from_ndarray(noisy, format="bgr24")))
        file.mux(stream.encode())
    told = stories(scan_file(tmp_path / "door.mp4", engine.pipeline("door")))
    assert told[:2] == [known("ada"), known("bob")]
    assert len(told) == 3


def test_a_face_that_stays_for_an_hour_is_one_visit_at_constant_memory(engine, cast):
    ((_, image),) = pictures(lambda _: [(cast[0], 160, 120, 90)], 1, (320, 240), 1)
    pipeline = engine.pipeline("desk")
    events = [
        event for time in [0, 0.1, 0.2, *range(1, 300, 10)] for event in pipeline.process(frame(time, image))
    ]
    tracemalloc.start()
    for time in range(300, 3600, 20):
        events += pipeline.process(frame(time, image))
    gc.collect()
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert stories(events + pipeline.close("left")) == [known("ada")]
    assert grown < 60_000


def test_zones_are_reported_and_ignored(engine, cast):
    left, right = ((0, 0), (0.5, 0), (0.5, 1), (0, 1)), ((0.5, 0), (1, 0), (1, 1), (0.5, 1))
    view = View(zones={"porch": Zone(points=left), "street": Zone(points=right, ignore=True)})
    events = play(
        engine.pipeline("door", view), lambda _: [(cast[0], 160, 180, 90), (cast[1], 480, 180, 90)], 1
    )
    assert stories(events) == [known("ada")]
    assert {event.zones for event in events} == {("porch",)}


def test_faces_under_the_smallest_size_start_no_visit(engine, cast):
    pipeline = engine.pipeline("door", View(min_face=100))
    events = play(pipeline, lambda _: [(cast[0], 160, 180, 120), (cast[1], 480, 180, 50)], 1)
    assert stories(events) == [known("ada")]


def test_an_open_visit_follows_the_gallery(engine, cast):
    ada, _, eve = cast

    def change(time):
        if time in (3, 4):
            enrol(engine, {"eve": eve.enrolled} if time == 3 else {"ada": ada.enrolled})

    events = play(engine.pipeline("door"), lambda _: [(eve, 300, 180, 90)], 5, change)
    assert stories(events) == [[*STRANGER[:2], "revised eve", "revised stranger", "ended stranger"]]
    assert [event.previous.verdict for event in events if event.previous] == ["stranger", "known"]


def test_a_change_of_resolution_keeps_the_visit(engine, cast):
    pipeline = engine.pipeline("door")
    before = pictures(lambda _: [(cast[0], 320, 180, 90)], 1)
    after = (
        (1 + time, image) for time, image in pictures(lambda _: [(cast[0], 640, 360, 180)], 2, (1280, 720))
    )
    events = [event for each in (*before, *after) for event in pipeline.process(frame(*each))]
    assert stories(events + pipeline.close("left")) == [known("ada")]


@pytest.mark.parametrize(("every_frame", "fewest", "most"), [(True, 30, 30), (False, 1, 4)])
def test_every_frame_embeds_every_frame(engine, cast, every_frame, fewest, most):
    class Looks(list, Observer):
        looked = list.append

    changed, looks = engine.with_recognition(every_frame=every_frame), Looks()
    enrol(changed, {"ada": cast[0].enrolled})
    play(changed.pipeline("door", observer=looks), lambda _: [(cast[0], 300, 180, 90)], 2)
    assert fewest <= len(looks) <= most
