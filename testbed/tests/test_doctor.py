"""`egrid doctor` names each fault that is caused on the path, and its host."""

import signal

import pytest

from harness.ailments import AILMENTS, apply_fixes, diagnose, named
from harness.grid import wait_until
from harness.meters import printed_json

# Faults that leave each other's evidence alone share a run, as each run takes some 12 s.
CASES = [
    ["healthy"],
    ["local-windows", "timestamps"],
    ["remote-windows", "mtu"],
    ["sack", "scaling"],
    ["loss"],
    ["queue"],
    ["storage"],
]


@pytest.mark.parametrize("names", CASES, ids="+".join)
def test_names_the_faults_and_their_hosts(grid, names):
    grid.network.wan("set", "client", "rtt=40,rate=60")
    ailments = [AILMENTS[name] for name in names]
    for ailment in ailments:
        ailment.cause(grid)

    report = diagnose(grid, "--time", "2s")

    assert named(report) == set().union(*(ailment.findings for ailment in ailments)), report
    for ailment in ailments:
        assert {way: report[way]["limit"] for way in ailment.limits} == ailment.limits, report
    # Tuned streams overcome every fault but these, whatever one untuned stream does.
    if not {"storage", "sack"} & set(names):
        assert {report[way]["advised"].get("limit") for way in ("receive", "send")} == {"link"}
    assert not report["untested"]
    assert not [*grid.root.iterdir(), *grid.local.iterdir()]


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
