"""Downloads from several hosts, of which one is lost."""

import os

from harness.cases import MB
from harness.data import digest, write_noise
from harness.network import Network
from harness.sources import Sources


def test_replicas_go_on_when_the_source_falls_silent(privileges, launcher, tmp_path):
    hosts = ["first", "slow", "fast"]
    with (
        Network(
            "client", "first:rtt=20,rate=100", "slow:rtt=40,rate=30", "fast:rtt=40,rate=150"
        ) as network,
        Sources(network, tmp_path, hosts, shared=False) as sources,
    ):
        file = write_noise(sources.roots[0] / "file", 120 * MB)
        for root in sources.roots[1:]:
            os.link(file, root / "file")
        run = sources.egrid("cp", *sources.all_of("file"), sources.local)
        sources.await_sent("first", 8 * MB, run)

        network.wan("set", "first", "loss=100")
        run.succeed()

        assert digest(sources.local / "file") == digest(file)
        assert "first (first) does not answer" in run.output
        assert network.sent_bytes("fast") > 2 * network.sent_bytes("slow") > 4 * MB
