"""`egrid doctor` names each fault that is caused on the path, and its host."""

import signal
from contextlib import closing

import pytest

from harness.ailments import AILMENTS, apply_fixes, diagnose, named
from harness.attempts import unless_stalled
from harness.grid import Grid, wait_until
from harness.meters import printed_json

# A run takes seven times its trial time, so faults that leave each other's evidence alone share
# one. A narrow window shows at once, while a full link or a loss takes many round trips.
TRIAL_TIMES = {
    "healthy": "2s",
    "local-windows+timestamps": "1s",
    "remote-windows+mtu": "1s",
    "sack+scaling": "1s",
    "loss": "1.5s",
    "queue": "1.5s",
    "storage": "1s",
}


@pytest.fixture
def grid(network, launcher, precedence, mount, tmp_path):
    """In memory, as the doctor would rightly name a busy machine's own disk."""
    with closing(Grid(network, mount(tmp_path / "work", "-t", "tmpfs", "tmpfs"))) as grid:
        yield grid


@pytest.mark.parametrize(("names", "trial_time"), TRIAL_TIMES.items(), ids=list(TRIAL_TIMES))
def test_names_the_faults_and_their_hosts(grid, names, trial_time):
    grid.network.wan("set", "client", "rtt=40,rate=60")
    ailments = [AILMENTS[name] for name in names.split("+")]
    for ailment in ailments:
        ailment.cause(grid)

    def examine(_attempt):
        report = diagnose(grid, "--time", trial_time)
        assert named(report) == set().union(*(ailment.findings for ailment in ailments)), report
        for ailment in ailments:
            assert {way: report[way]["limit"] for way in ailment.limits} == ailment.limits, report
        if names == "healthy":
            assert {report[way]["advised"].get("limit") for way in ("receive", "send")} == {"link"}
        assert not report["untested"]

    unless_stalled(examine)

    assert not [*grid.local.iterdir()]
    # A slow disk is still at the last trial's writes when the doctor ends.
    wait_until(lambda: not [*grid.root.iterdir()], "the removal of the site's scratch file")


def test_a_host_alone_is_well_after_its_printed_fixes(grid):
    def check():
        run = grid.egrid("doctor", "--json", "--rtt", "80ms", "--rate", "1Gbit")
        run.succeed()
        return printed_json(run)

    for name in ("local-windows", "timestamps", "mtu"):
        AILMENTS[name].cause(grid)
    before = check()
    apply_fixes(grid, before)
    after = check()

    assert {code for code, _ in named(before)} == {"buffer-cap", "timestamps-off", "small-mss"}
    assert before["receive"]["limit"] == "receive-window"
    assert (after["findings"], after["receive"]["limit"]) == ([], "link")


def test_an_interrupt_leaves_no_scratch_file(grid):
    run = grid.egrid("doctor", "--local", grid.local, "--time", "2s", "far")
    wait_until(lambda: any(grid.local.iterdir()), "a scratch file")

    run.process.send_signal(signal.SIGTERM)

    assert run.wait() == 1
    assert not any(grid.local.iterdir())
    wait_until(lambda: not any(grid.root.iterdir()), "the removal of the site's scratch file")
