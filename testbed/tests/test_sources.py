"""Downloads from several hosts, of which one is lost."""

import os

from harness.cases import MB
from harness.data import digest, write_noise
from harness.sites import sites_on


def test_replicas_go_on_when_the_source_falls_silent(privileges, launcher, tmp_path):
    links = {"first": "rtt=20,rate=100", "slow": "rtt=40,rate=30", "fast": "rtt=40,rate=150"}
    with sites_on(links, "rtt=0", tmp_path) as sites:
        network, file = sites.network, write_noise(sites.root("first") / "file", 120 * MB)
        for replica in ("slow", "fast"):
            os.link(file, sites.root(replica) / "file")
        run = sites.egrid("cp", "--also=slow:file", "--also=fast:file", "first:file", tmp_path)
        run.await_sent(network, "first", 8 * MB)

        network.wan("set", "first", "loss=100")
        run.succeed()

        assert digest(tmp_path / "file") == digest(file)
        assert "first (first) does not answer" in run.output
        assert network.sent_bytes("fast") > 2 * network.sent_bytes("slow") > 4 * MB
