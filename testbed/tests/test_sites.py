"""Copies between sites, ordered by a client that the data never touches."""

import pytest

from harness.cases import MB
from harness.data import digest, write_noise
from harness.grid import wait_until
from harness.meters import printed_json
from harness.sites import sites_on

SIZE = 30 * MB


@pytest.fixture(scope="module")
def sites(privileges, launcher, tmp_path_factory):
    links = {site: f"rtt={rtt},rate=100" for site, rtt in zip("abcd", (2, 2, 10, 20), strict=True)}
    with sites_on(links, "rtt=10,rate=2", tmp_path_factory.mktemp("sites")) as sites:
        write_noise(sites.root("a") / "file", SIZE)
        yield sites


def has_copy(sites, site, path):
    return digest(sites.root(site) / path) == digest(sites.root("a") / "file")


def test_a_copy_goes_on_when_its_client_is_killed(sites):
    run = sites.egrid("cp", "a:file", "b:alone")
    sites.await_bytes(sites.root("b") / "alone", SIZE // 10, run)
    run.kill()
    wait_until((sites.root("b") / "alone").exists, "the copy's end")
    assert has_copy(sites, "b", "alone")


def test_a_source_behind_a_firewall_connects_out(sites):
    rule = "ip saddr 10.77.3.1 tcp dport 7171 reject with tcp reset"
    sites.network.firewall("a", "input", rule)
    try:
        sites.egrid("cp", "a:file", "b:pushed").succeed()
    finally:
        sites.network.administer("a", "nft", "delete table inet test")
    assert has_copy(sites, "b", "pushed")
    wait_until(lambda: 'remote="b:pushed"' in sites.servers["a"].output, "the source's log line")


def test_a_killed_relay_leaves_the_others_complete_and_the_rerun_sends_the_rest(sites):
    command = ("replicate", "--json", "--retry-for", "1s", "a:file", "b:r", "c:r", "d:r")
    sent = sites.network.sent_bytes("a")
    run = sites.egrid(*command)
    sites.await_bytes(sites.root("c") / "r/file", SIZE // 2, run)
    sites.servers["c"].kill()

    assert run.wait() == 3, run.output
    assert [failure["destination"] for failure in printed_json(run)["failures"]] == ["c:r"]
    assert has_copy(sites, "b", "r/file")
    assert has_copy(sites, "d", "r/file")
    assert sites.network.sent_bytes("a") - sent < 1.9 * SIZE

    sites.serve("c", sites.root("c"))
    rerun = sites.egrid(*command)
    rerun.succeed()
    assert has_copy(sites, "c", "r/file")
    assert printed_json(rerun)["bytes_moved"] < 0.8 * SIZE
