"""The paths and data sets that are raced."""

import math
import random
from dataclasses import dataclass

MB = 1_000_000
TCP_PAYLOAD_SHARE = 1448 / 1500
HOSTS = ("legacy", "stock", "dtn", "bbr")
SWEEP_SECONDS = 15


@dataclass(frozen=True)
class Case:
    rtt_ms: float
    rate_mbit: float
    file_bytes: int
    files: int = 1
    host: str = "stock"
    loss_percent: float = 0
    queue_ms: float = 50

    @property
    def total_bytes(self) -> int:
        return self.files * self.file_bytes

    @property
    def limit_s(self) -> float:
        """The time that the payload alone occupies the link, plus one round trip."""
        return self.total_bytes * 8 / (self.rate_mbit * MB * TCP_PAYLOAD_SHARE) + self.rtt_ms / 1000

    @property
    def bdp_bytes(self) -> int:
        return int(self.rate_mbit * MB / 8 * self.rtt_ms / 1000)

    @property
    def link(self) -> str:
        """The path as settings of `wan`."""
        return (
            f"rtt={self.rtt_ms:g},rate={self.rate_mbit:g},queue={self.queue_ms:g},"
            f"loss={self.loss_percent:g},host={self.host}"
        )


CASES = {
    "cern": Case(180, 45, 100 * MB, host="legacy"),
    "isi": Case(80, 1000, 2000 * MB, host="legacy"),
    "anl": Case(60, 45, 100 * MB, host="legacy"),
    "ku": Case(50, 45, 100 * MB, host="legacy"),
    "ocean": Case(150, 1000, 2000 * MB),
    "lossy": Case(100, 1000, 1000 * MB, loss_percent=0.01),
    "shallow": Case(60, 1000, 2000 * MB, queue_ms=2),
    "small": Case(80, 1000, 16_384, files=20_000),
    "lan": Case(0.2, 40_000, 4000 * MB),
}


def random_cases(count: int, seed: int) -> dict[str, Case]:
    """Paths that nobody tuned for. Kinds of host take turns, and about half lose packets."""
    draw = random.Random(seed)

    def log_uniform(low: float, high: float) -> float:
        return math.exp(draw.uniform(math.log(low), math.log(high)))

    cases = {}
    for index in range(count):
        rate_mbit = round(log_uniform(10, 1000))
        cases[f"path{index + 1}"] = Case(
            rtt_ms=draw.randint(10, 300),
            rate_mbit=rate_mbit,
            file_bytes=int(SWEEP_SECONDS * rate_mbit * MB / 8 * TCP_PAYLOAD_SHARE),
            host=HOSTS[index % len(HOSTS)],
            loss_percent=draw.choice([0, round(log_uniform(0.001, 0.1), 3)]),
            queue_ms=round(log_uniform(2, 100)),
        )
    return cases
