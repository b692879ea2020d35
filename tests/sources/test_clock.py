from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from visitant.sources.clock import MAX_GAP, SLACK, Clock


def repaired(stamps, live, period=0.1):
    clock = Clock(live=live)
    return [clock.advance(stamp, 100 + index * period) for index, stamp in enumerate(stamps)]


@given(st.lists(st.none() | st.floats(-1e9, 1e9) | st.floats(0, 3), min_size=2), st.booleans())
def test_time_always_advances_and_live_time_stays_near_arrival(stamps, live):
    times = repaired(stamps, live)
    assert all(0 < later - earlier <= MAX_GAP + 1e-6 for earlier, later in pairwise(times))
    if live:
        assert all(abs(time - 100 - index * 0.1) <= SLACK + 1e-6 for index, time in enumerate(times))


def test_good_timestamps_are_kept_however_uneven():
    assert repaired([7, 7.04, 7.5, 9], live=False) == pytest.approx([0, 0.04, 0.5, 2])


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    "stamp",
    [lambda n: None, lambda n: 0, lambda n: n % 30 / 10, lambda n: (n + (2, -1, -1)[n % 3]) / 10],
    ids=["missing", "constant", "restarting", "out of order"],
)
def test_broken_timestamps_still_give_the_real_rate(stamp, live):
    times = repaired(map(stamp, range(301)), live)
    assert times[-1] - times[0] == pytest.approx(30, abs=SLACK)


def test_a_live_stream_that_claims_the_wrong_rate_moves_smoothly_at_the_real_one():
    times = repaired([n / 25 for n in range(100)], live=True, period=0.2)
    assert [later - earlier for earlier, later in pairwise(times[10:])] == pytest.approx([0.2] * 89)
