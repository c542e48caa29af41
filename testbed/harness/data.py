"""Files to copy, and the means to tell that a copy is right."""

import hashlib
import random
from pathlib import Path

CHUNK_BYTES = 8_000_000


def write_noise(path: Path, size_bytes: int, seed: int = 0) -> Path:
    """Writes bytes that neither compress nor repeat."""
    noise = random.Random(seed)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for start in range(0, size_bytes, CHUNK_BYTES):
            file.write(noise.randbytes(min(CHUNK_BYTES, size_bytes - start)))
    return path


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digests(root: Path) -> dict[Path, str]:
    return {path.relative_to(root): digest(path) for path in root.rglob("*") if path.is_file()}
