from hypothesis import given
from hypothesis import strategies as st

from visitant.sources.backlog import MAX_BYTES, MAX_SECONDS, Backlog
from visitant.sources.feed import Chunk

STEPS = st.tuples(st.booleans(), st.floats(0, 1.5), st.integers(1, MAX_BYTES // 2), st.integers(0, 1))


@given(st.lists(STEPS, min_size=5))
def test_it_stays_fresh_and_small_and_resumes_only_at_keyframes(steps):
    backlog, now, skipped, taken = Backlog(), 0.0, 0, []
    for number, (keyframe, pause, size, reads) in enumerate(steps):
        now += pause
        skipped += backlog.put(Chunk(number, size, keyframe, now))
        if reads and (chunk := backlog.get(0)):
            assert now - chunk.arrived <= MAX_SECONDS
            taken.append(chunk)
    rest = list(iter(lambda: backlog.get(0), None))
    assert sum(chunk.size for chunk in rest) <= MAX_BYTES
    assert skipped + len(taken + rest) == len(steps)
    previous = -1
    for chunk in taken + rest:
        assert chunk.data == previous + 1 or (chunk.keyframe and chunk.data > previous)
        previous = chunk.data


def test_a_decoder_that_keeps_up_loses_nothing():
    backlog = Backlog()
    for number in range(100):
        assert backlog.put(Chunk(number, 1 << 20, False, number)) == 0
        assert backlog.get(0).data == number
