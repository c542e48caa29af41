"""An egrid server on loopback as HTTPS clients see it, and an issuer of WLCG tokens."""

import base64
import json
import os
import subprocess
import time
from pathlib import Path

from harness.grid import Run
from harness.meters import printed_json
from harness.network import LAUNCHER

ISSUER = "https://issuer.example/"
AUDIENCE = "https://site.example"


def openssl(*arguments: str | Path, data: bytes = b"") -> bytes:
    command = ["openssl", *map(str, arguments)]
    return subprocess.run(command, input=data, check=True, capture_output=True).stdout


def _base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Issuer:
    """Signs tokens with OpenSSL, so that they owe nothing to the library that checks them."""

    def __init__(self, work: Path) -> None:
        self.key, self.key_set = work / "issuer.key", work / "issuer.json"
        openssl("genrsa", "-out", self.key, "2048")
        modulus = openssl("rsa", "-in", self.key, "-noout", "-modulus").decode().split("=")[1]
        key = {"kty": "RSA", "kid": "one", "e": "AQAB", "n": _base64url(bytes.fromhex(modulus))}
        self.key_set.write_text(json.dumps({"keys": [key]}))

    def token(self, scope: str, lifetime_s: int = 600) -> str:
        claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "tester", "wlcg.ver": "1.0"}
        body = {**claims, "scope": scope, "exp": int(time.time()) + lifetime_s}
        parts = ({"alg": "RS256", "kid": "one"}, body)
        signed = ".".join(_base64url(json.dumps(part).encode()) for part in parts)
        signature = openssl("dgst", "-sha256", "-sign", self.key, data=signed.encode())
        return f"{signed}.{_base64url(signature)}"


class DavSite:
    """Serves `root`. The site's CA vouches for 127.0.0.1, and `public_ca` for localhost.

    `ca_directory` holds both, as /etc/grid-security/certificates would.
    """

    def __init__(self, work: Path, config: str = "") -> None:
        self.root, self.home, self.ca_directory = work / "root", work / "home", work / "trusted"
        for directory in (self.root, self.home, self.ca_directory):
            directory.mkdir()
        self.issuer = Issuer(work)
        self.ca, self.public_ca = self.home / "ca.pem", self.ca_directory / "public.pem"
        self.host_certificate, self.host_key = work / "host.pem", work / "host.key"
        self._certify(work)
        (self.home / "config").write_text(
            f"{config}tls-certificate = {self.host_certificate}\n"
            "tls-key = ../host.key\n"
            f"issuer = {ISSUER} base=/vo audience={AUDIENCE} keys=../issuer.json third-party=yes\n"
        )
        command = [str(LAUNCHER), "serve", "--json", "--root", str(self.root)]
        self.server = Run(
            [*command, "--bind", "127.0.0.1", "--port", "0"],
            os.environ | {"EGRID_HOME": str(self.home), "X509_CERT_DIR": str(self.ca_directory)},
            work / "serve.log",
        )
        self.server.reach(lambda: printed_json(self.server), "serving")
        self.port = int(printed_json(self.server)["port"])
        self.token = (self.home / "token").read_text().strip()
        (self.ca_directory / "site.pem").write_bytes(self.ca.read_bytes())
        openssl("rehash", self.ca_directory)

    def url(self, path: str, scheme: str = "https", host: str = "127.0.0.1") -> str:
        return f"{scheme}://{host}:{self.port}/{path}"

    def close(self) -> None:
        self.server.kill()
        print(self.server.output)

    def _certify(self, work: Path) -> None:
        request = ("req", "-x509", "-newkey", "rsa:2048", "-noenc", "-days", "2")
        ca_key = work / "public.key"
        openssl(*request, "-subj", "/CN=Test CA", "-keyout", ca_key, "-out", self.public_ca)
        openssl(
            *request,
            *("-subj", "/CN=localhost", "-CA", self.public_ca, "-CAkey", ca_key),
            *("-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"),
            *("-addext", "basicConstraints=CA:FALSE"),
            *("-keyout", self.host_key, "-out", self.host_certificate),
        )
