"""Trusts a server by the site key that a token pins, before the token is sent."""

import base64
import hashlib
import re
import socket
import ssl
from typing import Any

_TOKEN = re.compile(r"egrid1\.([\w-]{43})(\.[\w-]+){3}", re.ASCII)

# In a certificate, these come first: version, serial, signature, issuer, validity and subject.
_FIELDS_BEFORE_KEY = 6


class Token:
    """A site's token, as in its file: a byte order mark and blanks around it are ignored."""

    def __init__(self, text: str) -> None:
        self.secret = text.lstrip("\ufeff").strip()
        match = _TOKEN.fullmatch(self.secret)
        if not match:
            raise ValueError("this is not a version 1 Enable token; copy the token file's line")
        self._pin = base64.urlsafe_b64decode(match[1] + "=")

    def context_for(self, host: str, port: int, timeout_s: float) -> ssl.SSLContext:
        """Fetches the site's certificate and, if it has the pinned key, trusts that alone."""
        peek = _context()
        peek.verify_mode = ssl.CERT_NONE
        with peek.wrap_socket(socket.create_connection((host, port), timeout_s)) as tls:
            chain = _presented_chain(tls)
        if len(chain) != 2 or hashlib.sha256(_public_key(chain[1])).digest() != self._pin:
            raise OSError("the server is not the site that issued this token")
        context = _context()
        context.load_verify_locations(cadata=chain[1])
        return context


class _NamelessContext(ssl.SSLContext):
    """Sends no host name, which could bring a public CA's certificate in place of the site's."""

    def wrap_socket(self, sock: socket.socket, *_args: Any, **_kwargs: Any) -> ssl.SSLSocket:
        return super().wrap_socket(sock)


def _context() -> ssl.SSLContext:
    context = _NamelessContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    return context


def _presented_chain(tls: Any) -> list[bytes]:
    if hasattr(tls, "get_unverified_chain"):
        return list(tls.get_unverified_chain())
    # The same method was private until Python 3.13.
    chain = tls._sslobj.get_unverified_chain()
    return [ssl.PEM_cert_to_DER_cert(certificate.public_bytes()) for certificate in chain]


def _public_key(certificate: bytes) -> bytes:
    """The SubjectPublicKeyInfo of a version 3 certificate; nothing for another version."""
    position = _element(certificate, _element(certificate, 0)[0])[0]
    if certificate[position] != 0xA0:
        return b""
    for _ in range(_FIELDS_BEFORE_KEY):
        position = _element(certificate, position)[1]
    return certificate[position : _element(certificate, position)[1]]


def _element(der: bytes, position: int) -> tuple[int, int]:
    """Where the content of the DER element at a position starts and ends."""
    length, start = der[position + 1], position + 2
    if length == 0x80:
        raise OSError("the server's certificate is not in DER")
    if length > 0x80:
        start += length - 0x80
        length = int.from_bytes(der[position + 2 : start], "big")
    return start, start + length
