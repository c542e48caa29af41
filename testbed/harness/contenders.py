"""How each tool copies $DATA/set to $OUT/set, and the server that it needs.

A name with a plus sign is hand-tuned. Names with `tls` or `ssh` encrypt, as does egrid unless
`clear` or `gridftp`. The server exports $ROOT: $DATA for a download, and $OUT for an upload.
"""

from harness.cases import Case

CERTIFICATE = """
    [ -s $WORK/cert.pem ] || openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \\
        -subj /CN=server -addext subjectAltName=DNS:server -keyout $WORK/key.pem -out $WORK/cert.pem
    """

SERVERS = {
    "egrid": """
        EGRID_HOME=$WORK/server "$EGRID" serve --root $ROOT --port 7171 &> $WORK/egrid.log &
        until [ -s $WORK/server/token ] && ss -Hltn sport 7171 | grep -q .; do
            kill -0 $! || { cat $WORK/egrid.log; exit 1; }
            sleep .1
        done""",
    "gridftp": """
        globus-gridftp-server -S -p 2811 -data-interface 10.77.1.1 \\
            -aa -anonymous-user nobody -anonymous-group nogroup""",
    "xrdcp": "mkdir -m 777 $WORK/xrd && xrootd -b -R nobody -a $WORK/xrd -l $WORK/xrd/log $ROOT",
    "https": CERTIFICATE
    + """
        echo "worker_processes 2; pid $WORK/nginx.pid; error_log $WORK/nginx.log; events {}
            http { access_log off; server { listen 8443 ssl; root $ROOT; autoindex on;
            ssl_protocols TLSv1.3; ssl_certificate $WORK/cert.pem;
            ssl_certificate_key $WORK/key.pem; } }" > $WORK/nginx.conf
        nginx -c $WORK/nginx.conf""",
    "webdav": CERTIFICATE
    + """
        hash rclone
        rclone serve webdav $ROOT --addr :8444 --cert $WORK/cert.pem --key $WORK/key.pem \\
            --dir-cache-time 1s &> $WORK/webdav.log &""",
    "rsync": """
        ssh-keygen -q -t ed25519 -N '' -f $WORK/id && mkdir -p /run/sshd
        printf '%s\\n' "IdentityFile $WORK/id" 'StrictHostKeyChecking no' \\
            'UserKnownHostsFile /dev/null' 'Ciphers aes128-gcm@openssh.com' > $WORK/ssh_config
        /usr/sbin/sshd -f /dev/null -h $WORK/id -o AuthorizedKeysFile=$WORK/id.pub \\
            -o StrictModes=no -o PasswordAuthentication=no -o UsePAM=yes -o PidFile=none \\
            -o 'Subsystem sftp internal-sftp' \\
            -o "SetEnv PATH=$PATH JAVA_HOME=${JAVA_HOME:-} EGRID_HOME=$WORK/server"
        """,
}


def server_for(tool: str, upload: bool) -> str:
    if tool == "egrid-https":
        return "https"
    family = tool.replace("+", "-").split("-")[0]
    if tool in ("egrid-ssh", "egrid-sftp"):
        return "rsync"
    if family == "wrap" or tool == "egrid-gridftp":
        return "gridftp"
    if family in ("rclone", "aria2"):
        return "webdav" if upload else "https"
    return family


def commands(case: Case, upload: bool) -> dict[str, str]:
    """Each contender's shell command, which runs at the client."""
    ends = "$DATA/set server:$OUT/" if upload else "server:$DATA/set $OUT/"
    return {
        **_egrid(upload),
        **_gridftp(case, upload),
        **_xrdcp(case, upload),
        **_http(case, upload),
        "rsync-ssh": f'rsync -a -e "ssh -F $WORK/ssh_config" {ends}',
    }


def _egrid(upload: bool) -> dict[str, str]:
    ends = "$DATA/set server:" if upload else "server:set $OUT/"
    urls = "$DATA/set %s://server$OUT/" if upload else "%s://server$DATA/set $OUT/"
    by_ssh = f'EGRID_SSH="ssh -F $WORK/ssh_config" EGRID_REMOTE="$EGRID" "$EGRID" cp -r {urls}'
    return {
        "egrid-ssh": by_ssh % "ssh",
        "egrid-sftp": by_ssh % "sftp",
        "egrid": f'"$EGRID" cp -r {ends}',
        "egrid-cached": f'"$EGRID" cp -r {ends}',
        "egrid-clear": f'"$EGRID" cp -r --no-encrypt {ends}',
    }


def _gridftp(case: Case, upload: bool) -> dict[str, str]:
    tree = case.files > 1
    name = "set/" if tree else "set/f0"
    source, sink = ("file://", "ftp://server:2811") if upload else ("ftp://server:2811", "file://")
    copy = f"globus-url-copy -cd {'-r' * tree} %s {source}$DATA/{name} {sink}$OUT/{name}"
    wrapped = '"$EGRID" wrap -- ' + copy % ""
    table = {"gridftp": copy % "", "wrap-gridftp": wrapped, "wrap-gridftp-cached": wrapped}
    url = "ftp://server:2811"
    ends = f"$DATA/set {url}$OUT/" if upload else f"{url}$DATA/set $OUT/"
    table["egrid-gridftp"] = f'"$EGRID" cp -r {ends}'
    if tree:
        return table | {"gridftp+pp32": copy % "-fast -pp -cc 32"}
    for streams in (1, 4, 16, 32):
        buffer_bytes = max(2 * case.bdp_bytes // streams, 262_144)
        table[f"gridftp+{streams}"] = copy % f"-fast -p {streams}"
        table[f"gridftp+{streams}buf"] = copy % f"-fast -p {streams} -tcp-bs {buffer_bytes}"
    return table


def _xrdcp(case: Case, upload: bool) -> dict[str, str]:
    source, sink = ("", "root://server/") if upload else ("root://server/", "")
    if case.files > 1:
        copy = f"xrdcp -s -r %s {source}$DATA/set {sink}$OUT/"
        return {"xrdcp": copy % "", "xrdcp+64": copy % "--parallel 64"}
    copy = f"xrdcp -s %s {source}$DATA/set/f0 {sink}$OUT/set/f0"
    tuned = "XRD_CPCHUNKSIZE=524288 XRD_CPUSEPGWRTRD=0 " + copy % "--streams 15"
    return {"xrdcp": copy % "", "xrdcp+15": tuned}


def _http(case: Case, upload: bool) -> dict[str, str]:
    rclone = "rclone copy --ca-cert $WORK/cert.pem %s " + (
        "--webdav-url https://server:8444 $DATA/set :webdav:set"
        if upload
        else "--http-url https://server:8443 :http:set $OUT/set"
    )
    table = {"rclone-tls": rclone % ""}
    if not upload:
        source = "-r https://server:8443/set $OUT/"
        table["egrid-https"] = (
            f'EGRID_HOME=$(mktemp -dp $WORK) SSL_CERT_FILE=$WORK/cert.pem "$EGRID" cp {source}'
        )
    if case.files > 1:
        return table | {"rclone-tls+128": rclone % "--transfers 128 --checkers 128"}
    if upload:  # A PUT cannot be split among streams.
        return table
    for streams in (16, 32):
        chunk_kib = -(-case.file_bytes // streams // 1024)
        table[f"rclone-tls+{streams}"] = rclone % (
            f"--multi-thread-streams {streams} --multi-thread-cutoff 1M"
            f" --multi-thread-chunk-size {chunk_kib}k"
        )
    table["aria2-tls+16"] = (
        "aria2c -q -x16 -s16 -k1M --file-allocation=none --ca-certificate=$WORK/cert.pem"
        " -d $OUT/set https://server:8443/set/f0"
    )
    return table
