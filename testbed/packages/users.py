"""Ordinary accounts, which have nothing of the checkout or of its environment."""

import json
import os
import random
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SYSTEM = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}


def checked(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done


def as_root(*command):
    return checked(command, env=SYSTEM)


@dataclass
class User:
    name: str
    home: Path

    @staticmethod
    def add():
        home = Path(tempfile.mkdtemp(prefix="user", dir="/srv"))
        as_root("useradd", "--user-group", "--home-dir", home, home.name)
        as_root("chown", f"{home.name}:", home)
        return User(home.name, home)

    def options(self, **variables):
        """For `subprocess`."""
        env = SYSTEM | {"HOME": self.home} | variables
        return {
            "user": self.name,
            "group": self.name,
            "extra_groups": [],
            "cwd": self.home,
            "env": env,
        }

    def run(self, *command, **variables):
        return checked(command, **self.options(**variables))

    def write_original(self):
        data = random.Random(1).randbytes(3_000_000)
        (self.home / "original").write_bytes(data)
        return data

    def round_trip(self, egrid, site, **variables):
        data = self.write_original()
        for ends in (["original", f"lab:{self.name}"], [f"lab:{self.name}", "copy"]):
            copy = self.run(egrid, "cp", "--quiet", *ends, **site.variables(), **variables)
            assert (copy.stdout, copy.stderr) == ("", "")
        assert (site.root / self.name).read_bytes() == (self.home / "copy").read_bytes() == data

    def starts_from_archive(self, egrid, **variables):
        log = self.run(egrid, "--version", EGRID_JAVA_OPTS="-Xlog:class+load", **variables).stdout
        return "org.enablegrid.transfer.cli.Main source: shared objects file" in log


@dataclass
class Site:
    host: str
    token: str
    root: Path

    def variables(self, name="LAB"):
        return {f"EGRID_SITE_{name}_HOSTS": self.host, f"EGRID_SITE_{name}_TOKEN": self.token}


@contextmanager
def running(command, options):
    """Yields what a server says of itself, and checks that SIGTERM ends it well."""
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE, **options) as server:
        try:
            yield json.loads(server.stdout.readline())
        finally:
            server.terminate()
    assert server.returncode == os.EX_OK


@contextmanager
def serving(user, egrid, **variables):
    user.run("mkdir", "root")
    command = [egrid, "serve", "--root", "root", "--bind", "127.0.0.1", "--port", "0"]
    with running(command, user.options(**variables)) as server:
        token = Path(server["token_file"]).read_text()
        yield Site(f"127.0.0.1:{server['port']}", token, user.home / "root")
