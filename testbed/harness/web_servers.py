"""nginx and XRootD's HTTP on loopback, with a certificate authority of their own."""

import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.grid import wait_until

AUTHORITY = """
    issue() {  # name, issuer, subject, days, extensions
        openssl req -new -newkey rsa:2048 -nodes -keyout $1.key -subj "$3" |
            openssl x509 -req -CA $2.pem -CAkey $2.key -days $4 -extfile <(echo -e "$5") -out $1.pem
    }
    openssl req -x509 -newkey rsa:2048 -nodes -subj /O=Test/CN=CA -keyout ca.key -out ca.pem
    mkdir certificates && cp ca.pem certificates/$(openssl x509 -hash -noout -in ca.pem).0
    issue host ca /O=Test/CN=localhost 1 subjectAltName=DNS:localhost
    issue user ca /O=Test/CN=user 1 keyUsage=digitalSignature,keyEncipherment
    proxy='keyUsage=digitalSignature\\nproxyCertInfo=critical,language:id-ppl-inheritAll'
    issue proxy user /O=Test/CN=user/CN=1 1 "$proxy"
    issue expired user /O=Test/CN=user/CN=2 -1 "$proxy"
    for name in proxy expired; do
        cat $name.pem <(openssl rsa -traditional -in $name.key) user.pem > $name.x509
    done
    chmod 600 *.key *.x509
    """

NGINX = """
    daemon off; master_process off; pid {work}/nginx.pid; error_log stderr; events {{}}
    http {{
        access_log off; client_body_temp_path {work}/body; client_max_body_size 0;
        proxy_temp_path {work}/body; fastcgi_temp_path {work}/body;
        scgi_temp_path {work}/body; uwsgi_temp_path {work}/body;
        ssl_certificate {pki}/host.pem; ssl_certificate_key {pki}/host.key;
        ssl_protocols TLSv1.2 TLSv1.3;
        root {root}; autoindex on; dav_methods PUT DELETE MKCOL MOVE;
        server {{
            listen 127.0.0.1:{port} ssl;
            location /scoped/ {{ if ($http_authorization != "Bearer right") {{ return 403; }} }}
            location /away/ {{ rewrite ^/away(.*) https://localhost:{other_port}$1 redirect; }}
            location /clear/ {{ return 302 http://localhost:{other_port}/; }}
        }}
        server {{
            listen 127.0.0.1:{other_port} ssl;
            if ($http_authorization) {{ return 400; }}
        }}
    }}
    """

XROOTD = """
    xrd.port {port}
    xrd.protocol XrdHttp:{port} libXrdHttp.so
    xrd.tls {pki}/host.pem {pki}/host.key
    xrd.tlsca certdir {pki}/certificates
    xrootd.chksum adler32
    all.export /
    all.adminpath {work}
    all.pidpath {work}
    oss.localroot {root}
    ofs.authorize
    acc.authdb {work}/authdb
    http.gridmap {work}/grid-mapfile
    """


def make_authority(directory: Path) -> None:
    subprocess.run(["bash", "-ec", AUTHORITY], cwd=directory, check=True, capture_output=True)


@contextmanager
def _reserved_port() -> Iterator[int]:
    """The kernel gives it to nobody else, but a server with SO_REUSEADDR may listen on it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("", 0))
        yield holder.getsockname()[1]


@contextmanager
def nginx(root: Path, work: Path, pki: Path) -> Iterator[str]:
    """Gives its URL. It keeps /scoped/ for one token, and sends /away/ to a second origin."""
    config = work / "nginx.conf"
    with _reserved_port() as port, _reserved_port() as other_port:
        config.write_text(
            NGINX.format(root=root, work=work, pki=pki, port=port, other_port=other_port)
        )
        with _serving(["nginx", "-e", "stderr", "-c", str(config)], port):
            yield f"https://localhost:{port}"


@contextmanager
def xrootd(root: Path, work: Path, pki: Path, *, open_for_copies: bool = False) -> Iterator[str]:
    """Gives its URL. It lets in only the authority's user, or a proxy of theirs.

    Open for copies, it lets in anyone, and runs third-party copies.
    """
    config = work / "xrootd.cfg"
    copies = "http.exthandler xrdtpc libXrdHttpTPC.so\n" if open_for_copies else ""
    (work / "grid-mapfile").write_text('"/O=Test/CN=user" member\n')
    (work / "authdb").write_text("u * / a\n" if open_for_copies else "u member / a\n")
    command = ["xrootd", "-c", str(config)]
    if os.geteuid() == 0:
        subprocess.run(["chown", "-R", "nobody", root, work, pki], check=True)
        command += ["-R", "nobody"]
    with _reserved_port() as port:
        config.write_text(XROOTD.format(root=root, work=work, pki=pki, port=port) + copies)
        with _serving(command, port):
            yield f"davs://localhost:{port}"


@contextmanager
def _serving(command: list[str], port: int) -> Iterator[None]:
    def answers() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command) as server:
        try:
            wait_until(lambda: server.poll() is not None or answers(), f"{command[0]}'s start")
            if server.poll() is not None:
                raise AssertionError(f"{command[0]} exited with {server.returncode}")
            yield
        finally:
            server.kill()
