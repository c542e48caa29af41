"""The instruments themselves."""

import re
import subprocess

import pytest

from harness.cases import HOSTS, SWEEP_SECONDS, random_cases
from harness.network import WAN


def ping(network, *options):
    command = network.command("client", "env", "LC_ALL=C", "ping", "-nc1", *options, "server")
    return subprocess.run(command, capture_output=True, text=True)


def test_link_delays_counts_and_drops(network):
    network.wan("set", "client", "rtt=80")
    reply = ping(network, "-W60", "-s", "10000")
    assert float(re.search(r"time=([\d.]+)", reply.stdout)[1]) >= 80
    assert 10_000 < network.sent_bytes("server") < 12_000

    network.wan("set", "client", "loss=100")
    assert ping(network, "-W1").returncode == 1


def test_sweep_repeats_from_its_seed_and_keeps_to_its_ranges():
    cases = random_cases(200, seed=1)
    assert cases == random_cases(200, seed=1) != random_cases(200, seed=2)
    assert {case.host for case in cases.values()} == set(HOSTS)
    for case in cases.values():
        assert 10 <= case.rate_mbit <= 1000
        assert 10 <= case.rtt_ms <= 300
        assert 2 <= case.queue_ms <= 100
        assert 0 <= case.loss_percent <= 0.1
        assert case.limit_s == pytest.approx(SWEEP_SECONDS + case.rtt_ms / 1000, abs=0.01)


def test_race_refuses_an_unknown_contender():
    command = [WAN.with_name("race"), "cern", "--tools", "gridftp+5"]
    refusal = subprocess.run(command, capture_output=True, text=True)
    assert refusal.returncode == 2
    assert "no contender gridftp+5" in refusal.stderr
