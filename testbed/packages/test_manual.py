"""The shell commands of the README and of getting started, as they are written."""

import os
import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

from users import User, as_root, checked, serving

TOP = Path(__file__).parents[2]

# A server has a terminal of its own, and the reader waits until it has started.
PREAMBLE = """
trap 'jobs -p | xargs -r kill; wait' EXIT
other_terminal() {
  local log=$(mktemp)
  env "${@:2}" bash -c "$1" > "$log" 2>&1 &
  until grep -q ' serving ' "$log"; do kill -0 $! || { cat "$log"; exit 1; }; sleep 0.05; done
  rm "$log"
}
set -x
"""


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", (TOP / page).read_text(), re.MULTILINE | re.DOTALL)
    return [line for block in blocks for line in block.replace("\\\n", "").splitlines() if line]


def follow(lines, options, *server_variables):
    def typed(line):
        if "egrid serve" in line:
            return shlex.join(["other_terminal", line, *server_variables])
        if "egrid reconcile" in line and "--once" not in line:
            return line.partition("#")[0] + "&"
        return line

    script = map(typed, lines)
    return checked(["bash", "-euo", "pipefail", "-c", PREAMBLE + "\n".join(script)], **options)


def start_sshd(work, home):
    """Lets root reach `home` as data.example.org, which is this sandbox."""
    for key in ("host", "user"):
        as_root("ssh-keygen", "-qt", "ed25519", "-N", "", "-f", work / key)
    (work / "known").write_text("data.example.org " + (work / "host.pub").read_text())
    (work / "sshd_config").write_text(
        f"HostKey {work}/host\nAuthorizedKeysFile {work}/user.pub\nStrictModes no\n"
        f"PidFile none\nUsePAM yes\nSubsystem sftp internal-sftp -d {home}\n"
    )
    Path("/etc/ssh/ssh_config").write_text(
        f"IdentityFile {work}/user\nIdentityAgent none\nUserKnownHostsFile {work}/known\n"
    )
    with Path("/etc/hosts").open("a") as hosts:
        hosts.write("\n127.0.0.1 data.example.org\n")
    Path("/run/sshd").mkdir()
    command = ["/usr/sbin/sshd", "-f", work / "sshd_config"]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)


def test_readme(deb, tmp_path):
    lines = commands("README.md")
    # .ci/run has run this one.
    lines.remove(next(line for line in lines if line.startswith("mvn verify")))
    home, server_home = tmp_path / "home", tmp_path / "server"
    for directory in (home, server_home, Path("/srv/data/run42")):
        directory.mkdir(parents=True)
    Path("/srv/data/run42/events").write_text("payload")
    (home / "egrid").symlink_to(TOP / "egrid")
    start_sshd(tmp_path, server_home)
    env = {name: os.environ[name] for name in ("PATH", "JAVA_HOME") if name in os.environ}
    env |= {"HOME": home, "TMPDIR": "/run"}

    with ExitStack() as stack:
        roots = []
        for name in ("LBL", "ANL", "ISI"):
            site = stack.enter_context(serving(User.add(), "egrid"))
            env |= site.variables(name)
            roots.append(site.root)
        # `reconcile` runs until two of these sites hold the file. The origin is the rule's third.
        ruled = " ".join(f"{root}/run42/events" for root in roots)
        lines.append(f"until (($(ls {ruled} 2> /dev/null | wc -l) >= 2)); do sleep 0.1; done")
        printed = follow(lines, {"cwd": home, "env": env}, f"HOME={server_home}").stdout

    assert "Verified" in printed
    copies = [home / "run42", *(root / "in/run42" for root in roots)]
    assert [(copy / "events").read_text() for copy in copies] == ["payload"] * 4


def test_getting_started(deb, user):
    follow(commands("docs/getting-started.md"), user.options())

    trial = user.home / "trial"
    as_root("diff", "-r", trial / "run42", trial / "served/run42")
    assert (trial / "again.dat").read_bytes() == (trial / "run42/events.dat").read_bytes()
