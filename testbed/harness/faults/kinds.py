"""The kinds of transfer. In a command, {b:src} is the directory `src` of the trial at b."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    name: str
    command: str
    # Each is a host that sees the files. The first source is the original, and others its replicas.
    sources: tuple[str, ...]
    destinations: tuple[str, ...]
    # The servers that take part without being named above.
    others: tuple[str, ...] = ()
    tree: bool = True
    links: bool = True
    # Whether a run outlasts the loss of its connections.
    retries: bool = True
    # Whether a rerun takes up or removes all that an earlier run left.
    tidy: bool = True

    @property
    def hosts(self) -> list[str]:
        return sorted({"client", *self.sources, *self.destinations, *self.others})

    @property
    def deletes(self) -> bool:
        return "--delete" in self.command

    @property
    def moves(self) -> bool:
        return "--remove-source" in self.command


CP, SYNC = "egrid cp -r", "egrid sync --delete --force"
UP, DOWN = (("client",), ("b",)), (("b",), ("client",))
TO_PEER, FROM_PEER = (("client",), ("peer",)), (("peer",), ("client",))
CURL = "curl --silent --show-error --fail --speed-time 20 --speed-limit 1 --config {curl:config}"

KINDS = [
    Kind("download", CP + " {b:src}/data {client:dst}", *DOWN),
    Kind("upload", CP + " {client:src}/data {b:dst}", *UP),
    Kind("clear download", CP + " --no-encrypt {b:src}/data {client:dst}", *DOWN),
    Kind("clear upload", CP + " --no-encrypt {client:src}/data {b:dst}", *UP),
    Kind("local", CP + " --limit-rate 2M {client:src}/data {client:dst}", ("client",), ("client",)),
    Kind("sync down", SYNC + " {b:src}/data {client:dst}/data", *DOWN),
    Kind("sync up", SYNC + " {client:src}/data {b:dst}/data", *UP),
    Kind("move", CP + " --remove-source {client:src}/data {b:dst}", *UP),
    Kind("site to site", CP + " {a1:src}/data {b:dst}", ("a1",), ("b",)),
    Kind("sync sites", SYNC + " {b:src}/data {a1:dst}/data", ("b",), ("a1",)),
    Kind("via client", CP + " --via-client {a1:src}/data {b:dst}", ("a1",), ("b",)),
    Kind(
        "replicate",
        "egrid replicate {client:src}/data {a1:dst} {b:dst}",
        ("client",),
        ("a1", "b"),
    ),
    Kind("replicate sites", "egrid replicate {a2:src}/data {a1:dst} {b:dst}", ("a2",), ("a1", "b")),
    Kind("striped download", CP + " {a:src}/data {client:dst}", ("a1",), ("client",), ("a2",)),
    Kind("striped upload", CP + " {client:src}/data {a:dst}", ("client",), ("a1",), ("a2",)),
    Kind("from stripes", CP + " {a:src}/data {b:dst}", ("a1",), ("b",), ("a2",)),
    Kind("to stripes", CP + " {b:src}/data {a:dst}", ("b",), ("a1",), ("a2",)),
    Kind(
        "replicas",
        CP + " {a1:src}/data {client:dst} --also {b:src}/data",
        ("a1", "b"),
        ("client",),
    ),
    Kind("pipe in", "egrid cp - {b:dst}/data/large", *UP, tree=False, retries=False),
    Kind("pipe out", "egrid cp {b:src}/data/large -", *DOWN, tree=False),
    Kind("WebDAV download", CP + " {davs:src}/data {client:dst}", *DOWN, links=False),
    Kind("WebDAV upload", CP + " {client:src}/data {davs:dst}/", *UP, links=False, tidy=False),
    Kind(
        "curl upload",
        CURL + " --upload-file {client:src}/data/large {https:dst}/data/large",
        *UP,
        tree=False,
        retries=False,
    ),
    Kind(
        "third-party copy",
        CURL + " -X COPY -H Source:{https-a1:src}/data/large {https:dst}/data/large",
        ("a1",),
        ("b",),
        tree=False,
        retries=False,
    ),
    Kind("ssh upload", CP + " {client:src}/data {ssh:dst}/", *TO_PEER),
    Kind("SFTP download", CP + " {sftp:src}/data {client:dst}", *FROM_PEER),
    Kind("SFTP upload", CP + " {client:src}/data {sftp:dst}/", *TO_PEER, tidy=False),
    Kind("GridFTP download", CP + " {ftp:src}/data {client:dst}", *FROM_PEER, links=False),
    Kind("GridFTP upload", CP + " {client:src}/data {ftp:dst}/", *TO_PEER, links=False, tidy=False),
]
