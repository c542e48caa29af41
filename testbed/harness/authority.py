"""A certificate authority for tests, laid out as grid software expects. It needs `openssl`."""

import itertools
import subprocess
from pathlib import Path

USER = "/O=Grid/CN=Tester"
SIGNING = "keyUsage=critical,digitalSignature,keyEncipherment"


class Authority:
    """Issues credentials: one PEM file each, with a certificate, its key, and its issuers."""

    def __init__(self, directory: Path, name: str = "Test CA") -> None:
        self.directory, self.trusted = directory, directory / "certificates"
        self.serials = itertools.count(1)
        self.trusted.mkdir(parents=True)
        subject = f"/O=Grid/CN={name}"
        self.root = self._issue(subject, None, "basicConstraints=critical,CA:true")
        certificate = _openssl("x509", "-in", self.root)
        stem = _openssl("x509", "-in", self.root, "-noout", "-hash").strip()
        (self.trusted / f"{stem}.0").write_text(certificate)
        (self.trusted / f"{stem}.signing_policy").write_text(
            f"access_id_CA X509 '{subject}'\npos_rights globus CA:sign\n"
            "cond_subjects globus '\"/O=Grid/*\"'\n"
        )
        self.user = self._issue(USER, self.root, SIGNING)

    def host(self, name: str) -> Path:
        return self._issue(f"/O=Grid/CN={name}", self.root, f"{SIGNING}\nsubjectAltName=DNS:{name}")

    def proxy(self, days: int = 1) -> Path:
        """An RFC 3820 proxy of the user. With 0 days it expires within the second."""
        extensions = f"{SIGNING}\nproxyCertInfo=critical,language:id-ppl-inheritAll"
        path = self._issue(f"{USER}/CN={next(self.serials)}", self.user, extensions, days)
        path.write_text(path.read_text() + _openssl("x509", "-in", self.user))
        return path

    def _issue(self, subject: str, issuer: Path | None, extensions: str, days: int = 2) -> Path:
        serial = next(self.serials)
        path, settings = self.directory / f"{serial}.pem", self.directory / "extensions"
        key = _openssl("genrsa", "-traditional", "2048")
        path.touch(0o600)
        path.write_text(key)
        settings.write_text(extensions)
        signer = ("-CA", issuer, "-force_pubkey", "/dev/stdin") if issuer else ("-key", path)
        certificate = _openssl(
            *("x509", "-new", "-subj", subject, "-days", days, "-set_serial", serial),
            *("-extfile", settings, *signer),
            stdin=_openssl("pkey", "-in", path, "-pubout"),
        )
        path.write_text(certificate + key)
        return path


def _openssl(*arguments: object, stdin: str = "") -> str:
    command = ["openssl", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
