"""The script `egrid`, with no emulated network."""

import os
import shutil
import subprocess
from pathlib import Path

from harness.grid import wait_until


def run(*command, cwd=None, **env):
    return subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True)


def test_demo_copies_and_cleans_up(launcher, tmp_path):
    demo = run(
        launcher,
        "demo",
        EGRID_HOME=tmp_path / "home",
        TMPDIR=tmp_path,
        EGRID_JAVA_OPTS=f"-Djava.io.tmpdir={tmp_path}",
    )
    assert demo.returncode == 0, demo.stderr
    assert list(tmp_path.iterdir()) == []


def test_works_through_a_symlink_from_another_directory(launcher, tmp_path):
    (tmp_path / "my bin").mkdir()
    (tmp_path / "my bin/e").symlink_to(launcher)
    (tmp_path / "a *").write_text("payload")

    copy = run("my bin/e", "cp", "--quiet", "a *", "b", cwd=tmp_path, EGRID_HOME=tmp_path / "home")

    assert (copy.returncode, copy.stdout, copy.stderr) == (0, "", "")
    assert (tmp_path / "b").read_text() == "payload"


def test_java_options_arrive_and_the_class_archive_is_used(launcher):
    loaded = run(launcher, "--help", EGRID_JAVA_OPTS="-XX:+UseG1GC -Xlog:class+load").stdout
    assert "org.enablegrid.transfer.cli.Main source: shared objects file" in loaded


def test_wrong_java_home_is_named(launcher, tmp_path):
    refusal = run(launcher, "--help", JAVA_HOME=tmp_path)
    assert refusal.returncode == 1
    assert "JAVA_HOME" in refusal.stderr


def test_builds_once_for_concurrent_uses_and_again_after_a_change(launcher, tmp_path):
    checkout = tmp_path / "a checkout"
    in_flux = shutil.ignore_patterns(".*", "target", "__pycache__")
    shutil.copytree(launcher.parent, checkout, ignore=in_flux)
    egrid, home = checkout / "egrid", tmp_path / "home"
    serve = [egrid, "serve", "--bind", "127.0.0.1", "--port", "0"]
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen(serve, env=os.environ | {"EGRID_HOME": home}, stderr=log)
    try:
        first = run(egrid, "--help")
        wait_until((home / "token").exists, "the server's start")
        assert first.stdout == run(launcher, "--help").stdout
        assert (first.stderr + (tmp_path / "log").read_text()).count("building") == 1
        assert Path(f"/proc/{server.pid}/exe").resolve().name == "java"

        (checkout / "enable-core/src/main/java/Broken.java").write_text("class {")
        broken = run(egrid, "--help")
        assert (broken.returncode, broken.stdout) == (1, "")
        assert "Broken.java" in broken.stderr
        assert server.poll() is None
    finally:
        server.kill()
        server.wait()
