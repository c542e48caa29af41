"""OpenSSH and Globus's GridFTP server, on a lane's host `peer`."""

import os
import shutil
import subprocess
from pathlib import Path


def configure(home: Path, egrid: Path) -> dict[str, str]:
    """Returns the variables with which egrid logs in."""
    Path("/run/sshd").mkdir(exist_ok=True)
    for key in ("host", "user"):
        subprocess.check_call(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", home / key])
    (home / "known").write_text("peer " + (home / "host.pub").read_text())
    # The default key exchange would be most of a trial's work.
    (home / "ssh_config").write_text(
        f"IdentityFile {home}/user\nIdentityAgent none\nUserKnownHostsFile {home}/known\n"
        "BatchMode yes\nKexAlgorithms curve25519-sha256\n"
    )
    there = dict.fromkeys(("HOME", "EGRID_HOME", "TMPDIR"), str(home))
    there["PATH"] = os.environ["PATH"]
    (home / "sshd_config").write_text(
        f"HostKey {home}/host\nAuthorizedKeysFile {home}/user.pub\nStrictModes no\nPidFile none\n"
        "UsePAM yes\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
        "AddressFamily inet\nMaxStartups 100\nSubsystem sftp internal-sftp\n"
        "SetEnv " + " ".join(f'"{name}={value}"' for name, value in there.items())
    )
    return {"EGRID_SSH": f"ssh -F {home}/ssh_config", "EGRID_REMOTE": str(egrid)}


def servers(home: Path, address: str) -> list[list[str]]:
    anonymous = ["-aa", "-anonymous-user", "nobody", "-anonymous-group", "nogroup"]
    return [
        [shutil.which("sshd") or "sshd", "-D", "-f", f"{home}/sshd_config"],
        ["globus-gridftp-server", "-p", "2811", "-data-interface", address, *anonymous],
    ]
