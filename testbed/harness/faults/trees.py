"""The files of a trial. A tree maps paths to a file's bytes, or to a link's target."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from random import Random

Tree = dict[str, bytes | str]
MIB = 1 << 20
DIRECTORIES = ("", "sub/", "sub/deep/", "other/")


def draw(random: Random, *, many: bool, links: bool) -> Tree:
    """One file that is journalled and striped; and if `many`, others on both sides of that size."""
    tree: Tree = {"large": random.randbytes(random.randint(5 * MIB // 4, 5 * MIB // 2))}
    if not many:
        return tree
    for number in range(random.randint(0, 12)):
        size = random.choice((0, 1, 4096, random.randint(2, 100_000)))
        tree[f"{random.choice(DIRECTORIES)}f {number}"] = random.randbytes(size)
    tree["sub/middling"] = random.randbytes(random.choice((100_000, 300_000, MIB, MIB + 1)))
    if random.random() < 0.3:
        tree["other/sparse"] = random.randbytes(5000) + bytes(MIB) + random.randbytes(5000)
    if links:
        tree["sub/link"] = "../large"
    return tree


def variant(tree: Tree, random: Random, share: float = 1) -> Tree:
    """Other bytes of the same sizes, for about that share of the files."""
    return {
        path: random.randbytes(len(content))
        for path, content in tree.items()
        if isinstance(content, bytes) and random.random() < share
    }


def write(tree: Tree, top: Path, modified_s: int) -> None:
    for path, content in tree.items():
        file = top / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            file.symlink_to(content)
        else:
            file.write_bytes(content)
            os.utime(file, (modified_s, modified_s))


def give_to_nobody(top: Path) -> None:
    for path in (top, *top.rglob("*")):
        if not path.is_symlink():
            shutil.chown(path, "nobody")


def is_temporary(path: str) -> bool:
    return ".egrid" in path


def read(top: Path) -> Tree:
    """All that is there, temporary files too. Transfers may be changing it."""
    tree: Tree = {}
    for directory, _, names in os.walk(top):
        for file in (Path(directory, name) for name in names):
            with suppress(FileNotFoundError):
                content = os.readlink(file) if file.is_symlink() else file.read_bytes()
                tree[str(file.relative_to(top))] = content
    return tree


def payload_bytes(tree: Tree) -> int:
    """What must cross a link, which long runs of zeros need not."""
    return sum(len(content) for path, content in tree.items() if "sparse" not in path)
