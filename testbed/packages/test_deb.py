"""The .deb."""

import configparser
import re
import shlex
from pathlib import Path

import pytest
from users import SYSTEM, Site, User, as_root, checked, running

UNIT = Path("/lib/systemd/system/egrid.service")


def test_the_deb_archives_its_classes_for_everyone(deb, user):
    assert user.starts_from_archive("egrid")
    assert not (user.home / ".cache").exists()


def test_the_units_command_serves_the_configured_root(deb, user):
    assert as_root("systemd-analyze", "verify", UNIT).stderr == ""
    unit = configparser.ConfigParser()
    unit.read(UNIT)
    service = unit["Service"]
    name, state = service["Environment"].split("=")
    as_root("install", "-d", "-o", service["User"], "/srv/egrid")
    config = Path("/etc/egrid/config")
    config.write_text(config.read_text().replace("#root", "root"))

    options = User(service["User"], Path(state)).options(**{name: state})
    with running(shlex.split(service["ExecStart"]), options):
        token = Path(state, "token").read_text()
        user.round_trip("egrid", Site("localhost", token, Path("/srv/egrid")))


def test_man_and_completion_are_installed(deb, user):
    commands = re.findall(r"^  (\S+(?: \S+)?)  ", user.run("egrid", "--help").stdout, re.MULTILINE)
    pages = user.run("man", "-w", *(f"egrid-{name.replace(' ', '-')}" for name in commands)).stdout
    assert len(pages.split()) == len(commands) > 20
    page = user.run("man", "--warnings", "egrid", "cp", LANG="C.UTF-8")
    assert "--limit-rate" in page.stdout
    assert page.stderr == ""
    user.run("bash", "-c", "source /usr/share/bash-completion/completions/egrid; complete -p egrid")


@pytest.mark.parametrize(("limit_mib", "heap_mib"), [(256, 64), (2048, 512)])
def test_the_heap_follows_a_cgroups_limit(deb, limit_mib, heap_mib):
    """The limit is a stand-in, at the top of the hierarchy, which the kernel does not enforce."""
    script = f"""
        mount -t tmpfs tmpfs /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir memory &&
        echo {limit_mib << 20} | tee memory.max memory/memory.limit_in_bytes && egrid --version
    """
    env = SYSTEM | {"EGRID_JAVA_OPTS": "-XX:+PrintCommandLineFlags"}
    flags = checked(["unshare", "--mount", "sh", "-c", script], env=env).stdout.split()
    assert f"-XX:MaxHeapSize={heap_mib << 20}" in flags
