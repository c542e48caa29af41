"""The programs of a campaign, which stay as they are while the sources are edited or rebuilt."""

import fcntl
import shlex
import subprocess
from pathlib import Path

from harness.network import LAUNCHER, WAN
from harness.runtime import latest_build, tool

TEST_SOURCES = LAUNCHER.parent / "enable-transfer/src/test/java"
EGRID = "org.enablegrid.transfer.cli.Main"
RESIDENT_CLIENT = "org.enablegrid.transfer.cli.ResidentClient"
POWER_CUT_SERVER = "org.enablegrid.transfer.testing.PowerCutServer"
# The optimising compiler would take more of the processors than all the transfers.
LIGHT_JVM = "-XX:TieredStopAtLevel=1"
# Dozens run at once, and few live long enough to gain from a large young generation.
SMALL_HEAP = ["-XX:+UseSerialGC", "-Xms32m", "-Xmn8m", "-XX:-UseTransparentHugePages"]


class Programs:
    def __init__(self, directory: Path) -> None:
        self.clock_library = directory / "clockshift.so"
        self._options = Path(latest_build(), "options")
        # As in the launcher, this lock keeps later builds from removing the files.
        self._in_use = self._options.with_name("started").open()
        fcntl.flock(self._in_use, fcntl.LOCK_SH)
        options = shlex.split(self._options.read_text())
        jars = options[options.index("-cp") + 1]
        self._class_path = f"{jars}:{directory}"
        clock_source = WAN.with_name("clockshift.c")
        subprocess.check_call(["cc", "-shared", "-fPIC", "-o", self.clock_library, clock_source])
        mains = (RESIDENT_CLIENT, POWER_CUT_SERVER)
        sources = [f"{TEST_SOURCES}/{name.replace('.', '/')}.java" for name in mains]
        paths = ["-cp", jars, "-sourcepath", str(TEST_SOURCES), "-d", str(directory)]
        subprocess.check_call([tool("javac"), f"-J{LIGHT_JVM}", *paths, *sources])
        self.egrid = directory / "egrid"
        self.egrid.write_text(f'#!/bin/sh\nexec {shlex.join(self.java(EGRID))} "$@"\n')
        self.egrid.chmod(0o755)

    def close(self) -> None:
        self._in_use.close()

    def java(self, main: str, *more_options: str) -> list[str]:
        options = [f"@{self._options}", *SMALL_HEAP, LIGHT_JVM, *more_options]
        return [tool("java"), *options, "-cp", self._class_path, main]
