"""A short run of the fault campaign, and proof that its checks can fail."""

from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from harness.faults.campaign import lanes_in
from harness.faults.faults import ClockJump, ServerKill
from harness.faults.kinds import KINDS
from harness.faults.transfer import Transfer, Violation
from harness.faults.trial import Trial


@pytest.fixture(scope="module")
def lane(privileges, launcher):
    with lanes_in(Path("/dev/shm"), 1) as (lane,):
        lane.open()
        yield lane


def assert_passes(trial, lane):
    outcome = trial.run(lane)
    assert not outcome.violation, "\n".join([outcome.plan, *outcome.story])


@pytest.mark.parametrize("seed", [2, 6, 17, 44])
def test_seed(lane, seed):
    assert_passes(Trial(seed), lane)


def test_a_grant_that_a_clock_jump_ends_is_renewed(lane):
    (kind,) = (kind for kind in KINDS if kind.name == "site to site")
    jump, kill = ClockJump(kind, Random(0)), ServerKill(kind, Random(0))
    jump.victim, jump.seconds, jump.survivable = "a1", 3600, True
    kill.victim, kill.lasts, kill.survivable = "a1", False, True
    trial = Trial(0, [kind])
    trial.share, trial.gap_s, trial.faults = 0.1, 0, [jump, kill]

    assert_passes(trial, lane)


@pytest.mark.parametrize(
    ("exit_code", "content", "complaint"),
    [(0, b"old", "wrong"), (1, b"ne", "wrong"), (0, None, "lacks"), (1, None, "lacks")],
)
def test_a_broken_promise_is_noticed(tmp_path, exit_code, content, complaint):
    lane = SimpleNamespace(root=lambda host: tmp_path / host)
    transfer = Transfer(lane, KINDS[0], "t", Random(0))
    transfer.source, transfer.old = {"f": b"new"}, {"f": b"old"}
    transfer.name = "fresh"
    transfer.data("client", "dst").mkdir(parents=True)
    if content:
        (transfer.data("client", "dst") / "f").write_bytes(content)

    with pytest.raises(Violation, match=complaint):
        transfer.check(SimpleNamespace(exit_code=exit_code))
