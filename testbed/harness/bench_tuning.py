"""How the tuning behaves: toward others, on a path that changes, and with wrong advice."""

import itertools
import json
import os
import re
import shutil
import statistics
import time
from argparse import Namespace
from collections import Counter

from harness.cases import CASES, MB, TCP_PAYLOAD_SHARE
from harness.data import write_noise
from harness.grid import Grid, wait_until
from harness.meters import (
    BenchFailed,
    Download,
    cost_of,
    grid_on,
    payload_bytes,
    printed_json,
    rates_mbit,
    tcp_counters,
)

STEP_FROM_MBIT, STEP_TO_MBIT = 100, 800
STEP_WINDOW_S = 0.5
CACHE_ERRORS = {"empty": None, "right": 1, "ten times too low": 0.1, "ten times too high": 10}


def neighbour(options: Namespace) -> None:
    """The streams at the end of a clean path, and the retransmissions on the shallow one."""
    with grid_on("rtt=50,rate=100", "stock", options.dir) as grid:
        size = write_noise(grid.root / "file", payload_bytes(100, options.seconds)).stat().st_size
        download = Download(grid, "file")
        wait_until(lambda: download.written_bytes() >= 0.85 * size, "most of the copy")
        sockets = grid.network.administer("client", "ss", "-Htn", "state", "established")
        download.run.succeed()
        print(
            f"clean, 100 Mbit/s, 50 ms: streams at the end {printed_json(download.run)['streams']};"
            f" connections in ss at 85%, control included, {len(sockets.splitlines())}"
        )
    case = CASES["shallow"]
    with grid_on(case.link, case.host, options.dir) as grid:
        size = payload_bytes(case.rate_mbit, options.seconds)
        write_noise(grid.root / "file", size)
        seconds = cost_of(Download(grid, "file").run).seconds
        tcp = tcp_counters(grid.network, "server")
        print(
            f"shallow, {size / MB:.0f} MB in {seconds:.1f} s:"
            f" {tcp['RetransSegs'] / (tcp['OutSegs'] + tcp['RetransSegs']):.2%} of segments"
            f" retransmitted; {grid.network.sent_bytes('server') / size - 1:.2%} more than the file"
            " sent, headers included"
        )


def step(options: Namespace) -> None:
    """The time to follow a link that goes from 100 to 800 Mbit/s in mid-copy."""
    full_mbit = STEP_TO_MBIT * TCP_PAYLOAD_SHARE
    with grid_on(f"rtt={options.rtt},rate={STEP_FROM_MBIT}", options.host, options.dir) as grid:
        size = payload_bytes(STEP_FROM_MBIT, options.seconds + 1)
        write_noise(grid.root / "file", size + payload_bytes(STEP_TO_MBIT, options.patience + 2))
        download = Download(grid, "file")
        download.await_data()
        time.sleep(options.seconds / 2)
        (before_mbit,) = rates_mbit([download], options.seconds / 2)
        print(f"before the step: {before_mbit:.0f} Mbit/s")
        grid.network.wan("set", "client", f"rate={STEP_TO_MBIT}")
        samples = [(time.monotonic(), download.written_bytes())]
        while (waited_s := time.monotonic() - samples[0][0]) < options.patience:
            if _latest_rate_mbit(samples) >= 0.8 * full_mbit:
                (next_mbit,) = rates_mbit([download], 1)
                print(
                    f"80% of the new rate after {waited_s:.1f} s;"
                    f" {next_mbit / full_mbit:.0%} in the second after that"
                )
                return
            time.sleep(0.1)
            samples.append((time.monotonic(), download.written_bytes()))
        print(f"only {_latest_rate_mbit(samples) / full_mbit:.0%} after {options.patience:g} s")


def _latest_rate_mbit(samples: list[tuple[float, int]]) -> float:
    now, written = samples[-1]
    for then, earlier in reversed(samples):
        if now - then >= STEP_WINDOW_S:
            return (written - earlier) * 8 / MB / (now - then)
    return 0


def cache(options: Namespace) -> None:
    """One copy with an empty cache, a right one, and ones that are wrong by ten times."""
    times: dict[str, list[float]] = {name: [] for name in CACHE_ERRORS}
    with grid_on(f"rtt={options.rtt},rate={options.rate}", options.host, options.dir) as grid:
        write_noise(grid.root / "file", payload_bytes(options.rate, options.seconds))
        _time_copy(grid)  # Not counted: it warms the server, and writes a cache to edit.
        path = grid.client_home / "paths.json"
        if not path.exists():
            raise BenchFailed("the copy was too short to be remembered; give it more --seconds")
        learned, hosts = path.read_text(), itertools.count(2)
        for _ in range(options.runs):
            for name, factor in CACHE_ERRORS.items():
                # The server remembers each address, and would advise a client that knows nothing.
                address = f"10.77.2.{next(hosts)}"
                grid.network.send_from("client", address)
                path.unlink(missing_ok=True)
                if factor:
                    path.write_text(_edited(learned, address, options.rate, factor))
                times[name].append(_time_copy(grid))
    bottleneck_mbit = json.loads(learned)["samples"][-1].get("bottleneck_mbps")
    print(f"a copy learned {f'{bottleneck_mbit:.0f} Mbit/s' if bottleneck_mbit else 'no rate'}")
    empty_s, right_s = statistics.median(times["empty"]), statistics.median(times["right"])
    for name, seconds in times.items():
        median_s = statistics.median(seconds)
        print(
            f"{name:19} {median_s:5.2f} s {median_s / empty_s - 1:+6.1%} on empty"
            f" {median_s / right_s - 1:+6.1%} on right"
            f"   runs: {' '.join(f'{each:.2f}' for each in seconds)}"
        )


def _edited(cache_text: str, local: str, rate_mbit: float, factor: float) -> str:
    """The throughput is scaled too, or it would give the wrong bottleneck away."""
    document = json.loads(cache_text)
    for sample in document["samples"]:
        sample["local"] = local
        sample["bottleneck_mbps"] = rate_mbit * factor
        if "throughput_mbps" in sample:
            sample["throughput_mbps"] *= factor
    return json.dumps(document)


def _time_copy(grid: Grid) -> float:
    download = Download(grid, "file")
    seconds = cost_of(download.run).seconds
    shutil.rmtree(download.directory)
    return seconds


def acknowledged_bytes(grid: Grid) -> dict[tuple[str, str], int]:
    """Of each of the server's connections, by its client's address and port."""
    sockets = grid.network.administer("server", "ss", "-HtniO", "state", "established")
    found = re.findall(r"(\S+):(\d+)\s+[a-z].* bytes_acked:(\d+)", sockets)
    return {(address, port): int(count) for address, port, count in found}


def delivered_mbit(grid: Grid, seconds: float) -> list[float]:
    """To each address. Files would not tell: clients that wait for a processor write in bursts."""
    before, start = acknowledged_bytes(grid), time.monotonic()
    time.sleep(seconds)
    after, elapsed = acknowledged_bytes(grid), time.monotonic() - start
    by_address: Counter[str] = Counter()
    for peer, count in after.items():
        by_address[peer[0]] += count - before.get(peer, 0)
    return [count * 8 / MB / elapsed for count in by_address.values()]


def crowd(options: Namespace) -> None:
    """Many clients of one server behind one link, while all of them are transferring."""
    with grid_on(f"rtt={options.rtt},rate={options.rate}", "stock", options.dir) as grid:
        # Enough that the first to start is still copying when the last has been measured.
        write_noise(grid.root / "file", payload_bytes(options.rate, 15 + 2 * options.seconds))
        # A server shares itself out by address, so each client gets a host of its own.
        hosts = [f"c{index}" for index in range(options.clients)]
        for host in hosts:
            grid.network.wan("host", "client", host)
            shutil.copytree(grid.client_home, grid.work / host)
        start, downloads = time.monotonic(), []
        for host in hosts:
            grid.client_site, grid.client_home = host, grid.work / host
            downloads.append(Download(grid, "file"))
            # Real clients start on their own processors, and take none of the server's.
            os.setpriority(os.PRIO_PROCESS, downloads[-1].run.process.pid, 15)
        for download in downloads:
            download.await_data()
        print(f"all {options.clients} were receiving after {time.monotonic() - start:.1f} s")
        time.sleep(options.settle)
        rates = delivered_mbit(grid, options.seconds)
        if len(rates) != options.clients:
            raise BenchFailed(f"only {len(rates)} clients were connected throughout")
    mean = statistics.mean(rates)
    print(
        f"over {options.seconds:g} s: {sum(rates) / (options.rate * TCP_PAYLOAD_SHARE):.0%} of"
        f" {options.rate:g} Mbit/s; slowest {min(rates) / mean:.2f} of the mean,"
        f" fastest {max(rates) / mean:.2f}"
    )


def paper(options: Namespace) -> None:
    """The Enable paper's Table 4 and Figure 1, as a Markdown table of Mbit/s."""
    print("| path | untuned | buffers | streams | both | advised |\n|---|--:|--:|--:|--:|--:|")
    for name in options.cases:
        case = CASES[name]
        settings = [(1, 0), (1, case.bdp_bytes), (16, 0), (4, case.bdp_bytes)]
        methods = [("--streams", str(n), "--buffer", str(size)) for n, size in settings]
        cells = []
        with grid_on(case.link, case.host, options.dir) as grid:
            longest_s = options.settle + options.seconds + 1
            write_noise(grid.root / "file", payload_bytes(case.rate_mbit, longest_s))
            for flags in [*methods, ()]:
                (grid.client_home / "paths.json").unlink(missing_ok=True)
                download = Download(grid, "file", *flags)
                download.await_data()
                time.sleep(options.settle)
                cells.append(f"{rates_mbit([download], options.seconds)[0]:.1f}")
                download.discard()
        print(f"| {name} | {' | '.join(cells)} |")
