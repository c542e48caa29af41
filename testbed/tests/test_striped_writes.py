"""Copies to a site of several hosts."""

import os

from harness.cases import MB
from harness.data import digest, write_noise
from harness.sites import striped_sites


def test_an_upload_outlives_a_stripe_and_then_its_owner(privileges, launcher, tmp_path):
    with striped_sites({"b": 3}, "rtt=20,rate=200", tmp_path) as sites:
        file, copy = write_noise(tmp_path / "file", 200 * MB), sites.root("b") / "file"
        run = sites.egrid("cp", file, "b:")

        sites.await_bytes(copy, 60 * MB, run)
        sites.servers["b3"].kill()
        sites.await_bytes(copy, 140 * MB, run)
        sites.servers["b1"].kill()

        run.succeed()
        assert digest(copy) == digest(file)
        assert os.listdir(copy.parent) == ["file"]
        assert "b3" in run.output, "the lost stripe is not named"
        assert sites.network.sent_bytes("client") < 280 * MB
