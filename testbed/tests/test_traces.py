"""Traces of real copies and of other programs, and their report in a browser."""

import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from harness.cases import MB
from harness.data import write_noise
from harness.grid import wait_until
from harness.meters import printed_json

MARKUP = "<img src=x onerror=alert(1)>\"'&amp;<!--"

RECEIVER = """
import socket
listener = socket.create_server(("", 5001))
listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32768)
print(flush=True)
connection, _ = listener.accept()
while connection.recv(1 << 20):
    pass
"""
SENDER = """
import socket
connection = socket.create_connection(("server", 5001))
connection.sendall(bytes(2_500_000))
connection.shutdown(socket.SHUT_WR)
connection.recv(1)
"""


def answer(grid, *arguments):
    run = grid.egrid(*arguments, "--json")
    run.succeed()
    return printed_json(run)


def open_report(page, launcher, trace):
    subprocess.run([launcher, "report", trace], check=True)
    page.goto(f"{trace.as_uri()}.html")


def drag(page, card, start, end):
    area = page.locator(f"{card} .u-over")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    page.mouse.move(box["x"] + start * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + end * box["width"], box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()


def test_a_copy_is_traced_at_both_ends_and_drawn(grid, page, launcher):
    grid.network.wan("set", "client", "rtt=60,rate=40")
    write_noise(grid.root / MARKUP, 20 * MB)
    trace = grid.work / "trace.jsonl"

    grid.egrid("cp", "--trace", trace, f"far:{MARKUP}", grid.local).succeed()

    summary = answer(grid, "trace", trace)
    (flow,) = summary["flows"]
    assert (flow["from"], flow["to"], summary["limit"]) == ("far", "client", "link")
    assert summary["bytes"] == 20 * MB
    legs = {leg["to"]: leg["median_ms"] for leg in summary["legs"]}
    assert list(legs) == ["read", "sent", "received", "verified", "written"]
    assert legs["received"] >= 25
    events = [json.loads(line) for line in trace.read_text().splitlines()[1:]]
    assert {event["host"] for event in events if event["event"] == "cpu"} == {"far", "client"}
    # Both hosts have this machine's clock, so the offset is all error.
    clock = next(event for event in events if event["event"] == "clock")
    assert abs(clock["offset_us"]) <= clock["error_us"]

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_report(page, launcher, trace)
    expect(page.locator("main > section").first).to_contain_text("The link is full")
    expect(page.locator("h1")).to_contain_text(MARKUP)
    expect(page.locator("canvas")).to_have_count(4)
    assert len(requests) == 1

    def lines_in_view():
        text = page.locator("#life-lines output").inner_text()
        return int(re.search(r"of the ([\d,]+)", text)[1].replace(",", ""))

    everything = lines_in_view()
    drag(page, "#throughput", 0.5, 0.6)
    expect(page.locator("#span")).to_have_text(re.compile(r"[\d.]+ s to [\d.]+ s"))
    assert 0 < lines_in_view() < everything
    page.get_by_text("Show all").click()
    expect(page.locator("#whole")).to_be_hidden()
    assert lines_in_view() == everything

    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator("html")).to_have_js_property("scrollWidth", 390)
    assert page.locator("#hosts tbody tr").first.bounding_box()["height"] < 40


def test_names_stay_text_everywhere_in_the_report(page, launcher, tmp_path):
    a, b, c = (f"{MARKUP}</script>{name}" for name in "abc")
    lines = [{"format": "egrid-trace", "version": 1, "started": "2026-03-01T12:00Z", "subject": a}]

    def add(t, host, event, **fields):
        lines.append({"t": t, "host": host, "event": event, **fields})

    for t in range(3):
        add(t, a, "cpu", busy_percent=50)
        for peer, rate in ((b, 2 * MB), (c, MB)):
            add(t, a, "tcp", peer=peer, stream=1, delivered_bytes=t * rate, rtt_us=9000)
    add(0, a, "flow", peer=c, stream=1, port=1, peer_port=2, program=c)
    add(0, a, "decision", peer=b, streams=1, limit="receive-window", reason=MARKUP)
    add(0, b, "clock", offset_us=-5000, error_us=10)
    add(1, a, "asked", block=1, file=c, offset=0, bytes=9)
    add(1, b, "written", block=1)
    add(2, a, "end", error=MARKUP)
    trace = tmp_path / "trace.jsonl"
    trace.write_text("".join(json.dumps(line) + "\n" for line in lines))

    open_report(page, launcher, trace)

    assert page.title() == a
    expect(page.locator("#headline")).to_have_text(f"The receive window of {b} is the limit")
    for part in ("#evidence", "#warnings", "#flows", "#hosts", "#log", "#life-lines .u-legend"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    page.locator("#life-lines .u-over").hover()
    expect(page.locator("#life-lines output")).to_contain_text(f"9 B at 0 of {c}")
    page.locator("#flows tbody tr").nth(1).click()
    expect(page.locator("#throughput h2")).to_have_text(f"Throughput from {a} to {c}")
    expect(page.locator("#streams")).to_contain_text(c)
    expect(page.locator("img")).to_have_count(0)


def test_watch_names_another_programs_small_window(grid, page, launcher):
    grid.network.wan("set", "client", "rtt=60")
    trace = grid.work / "trace.jsonl"
    watch = grid.egrid("watch", "--host", "server", "--port", "5001", "--trace", trace)
    receive = grid.network.command("server", sys.executable, "-c", RECEIVER)
    with subprocess.Popen(receive, stdout=subprocess.PIPE) as receiver:
        try:
            receiver.stdout.readline()
            wait_until(lambda: trace.exists() and trace.stat().st_size, "watching")
            grid.egrid("ls", "far:").succeed()
            subprocess.run(grid.network.command("client", sys.executable, "-c", SENDER), check=True)
        finally:
            receiver.kill()
    wait_until(lambda: watch.output.endswith("\n"), "the flow's summary")
    watch.process.terminate()
    watch.succeed()

    (line,) = watch.output.splitlines()
    assert re.search(r"-> 10\.77\.1\.1:5001 \(python.*: the receive window of 10\.77\.1\.1", line)
    summary = answer(grid, "trace", trace)
    assert (summary["limit"], summary["warnings"]) == ("receive-window", [])
    assert summary["bytes"] == pytest.approx(2_500_000, rel=0.3)
    open_report(page, launcher, trace)
    expect(page.locator("#throughput")).to_contain_text("Receive windows allow")
