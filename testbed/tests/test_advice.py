"""The advice service between real processes, on the emulated network."""

import functools
import inspect
import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from harness.advice import AdviceSites
from harness.attempts import unless_stalled
from harness.grid import wait_until
from harness.network import LAUNCHER, Network
from harness.runtime import latest_build

CLIENTS = LAUNCHER.parent / "enable-core" / "clients"
CERN_WINDOW_BYTES = 1_012_500
SITES = ("server:host=legacy", "client:rtt=30,rate=45,host=legacy", "other:rtt=10")
JAVA_CALLER = """
class Caller {
  public static void main(String[] hosts) {
    try (var enable = org.enablegrid.Enable.create()) {
      System.out.println(enable.getBufferSize(hosts[0]));
    }
  }
}
"""

pytestmark = pytest.mark.usefixtures("precedence", "launcher")


def with_sites(test):
    """Gives a test its `sites`, and new ones for each attempt."""

    def attempt(work, arguments):
        work.mkdir()
        with Network(*SITES) as wan, closing(AdviceSites(wan, work)) as sites:
            test(sites, **arguments)

    @functools.wraps(test)
    def run(tmp_path, **arguments):
        unless_stalled(lambda number: attempt(tmp_path / str(number), arguments))

    sites, *others = inspect.signature(test).parameters.values()
    run.__signature__ = inspect.Signature([sites.replace(name="tmp_path"), *others])
    return run


def near(value, share=0.4):
    """Loose, except where a test is about accuracy."""
    return pytest.approx(value, rel=share)


def server_paths(sites, site="server"):
    return {(p["remote"], p["direction"]): p for p in sites.egrid(site, "paths")["paths"]}


def results(info):
    return {result["test"]: result for result in info["results"]}


@pytest.mark.parametrize(
    ("rtt_ms", "rate", "extra"),
    [(5, 2, "queue=50"), (180, 45, "queue=2"), (40, 100, "loss=0.1")],
)
@with_sites
def test_a_first_answer_is_accurate_and_the_next_is_cached(sites, rtt_ms, rate, extra):
    sites.network.wan("set", "client", f"rtt={rtt_ms},rate={rate},{extra}")
    sites.serve()
    for direction in ("receive", "send"):
        advice = sites.egrid("client", "advise", "server", "--direction", direction)
        assert advice["source"] == "server"
        assert advice["rtt_ms"] == pytest.approx(rtt_ms, rel=0.05, abs=1)
        assert advice["bottleneck_mbps"] == near(rate, 0.15)
    assert sites.egrid("client", "advise", "server")["source"] == "cache"


@with_sites
def test_pythons_own_client_gets_the_window_in_one_call(sites):
    sites.network.wan("set", "client", "rtt=180")
    sites.serve()
    assert sites.call("client", "getBufferSize") == near(CERN_WINDOW_BYTES, 0.2)


@pytest.mark.parametrize(("rtt_ms", "rate"), [(180, 45), (20, 4)])
@with_sites
def test_a_caller_that_cannot_be_pinged_is_measured_within_its_call(sites, rtt_ms, rate):
    sites.network.wan("set", "client", f"rtt={rtt_ms},rate={rate}")
    sites.network.firewall("client", "input", "meta l4proto icmp drop")
    sites.serve()
    assert sites.call("client", "getBufferSize") == near(rtt_ms * rate * 125, 0.2)


@with_sites
def test_the_java_library_gets_the_window_in_one_call(sites):
    sites.network.wan("set", "client", "rtt=180")
    sites.serve()
    runtime = Path(latest_build())
    source = sites.work / "Caller.java"
    source.write_text(JAVA_CALLER)

    printed = sites.run("client", runtime / "java", f"@{runtime}/options", source, "server")
    assert int(printed) == near(CERN_WINDOW_BYTES, 0.2)


@with_sites
def test_a_server_whose_default_is_bbr_sends_trains(sites):
    allowed = Path("/proc/sys/net/ipv4/tcp_allowed_congestion_control").read_text().split()
    if "bbr" not in allowed:
        pytest.skip("this kernel does not allow BBR")
    sites.network.administer("server", "sysctl", "-qw", "net.ipv4.tcp_congestion_control=bbr")
    sites.serve()

    found = results(sites.egrid("client", "advise", "server", "--results"))["bottleneck"]
    assert found["note"] in ("packet trains", "packet trains, until a loss")
    assert found["bottleneck_mbps"] == near(45)


@with_sites
def test_one_open_port_suffices_from_behind_nat(sites):
    sites.network.wan("host", "client", "desk")
    sites.network.firewall("client", "postrouting", "oifname wan0 masquerade", "nat")
    sites.network.firewall("server", "input", "tcp dport 7171 accept; iifname wan0 drop")
    sites.serve()
    for direction in ("receive", "send"):
        advice = sites.egrid("desk", "advise", "server", "--direction", direction)
        assert advice["bottleneck_mbps"] == near(45)


@with_sites
def test_ipv6(sites):
    sites.serve()
    assert sites.egrid("client", "advise", "fd77:1::1")["bottleneck_mbps"] == near(45)
    assert sites.egrid("client", "advise", "fd77:3::1")["bottleneck_mbps"] == near(45)


@with_sites
def test_a_plain_host_is_measured_with_pings_or_else_said_to_be_unknown(sites):
    advice = sites.egrid("client", "advise", "server")
    assert (advice["source"], advice["bottleneck_mbps"]) == ("measured", near(45))

    sites.network.firewall("other", "input", "meta l4proto icmp drop")
    advice = sites.egrid("client", "advise", "other")
    assert advice["rtt_ms"] == near(40)
    assert "bottleneck_mbps" not in advice
    assert "unknown" in advice["reason"]


@with_sites
def test_advice_follows_a_changed_link_within_three_measurements(sites):
    sites.serve()
    for _ in range(4):
        sites.call("client", "getAdvice", {"refresh": True})
    sites.network.wan("set", "client", "rate=200")
    for _ in range(3):
        advice = sites.call("client", "getAdvice", {"refresh": True})
    assert advice["bottleneck_mbps"] == near(200)


@with_sites
def test_a_second_host_of_a_subnet_needs_no_bandwidth_probe(sites):
    sites.network.wan("host", "client", "second")
    sites.serve(config="aggregate = subnet")
    sites.egrid("client", "advise", "server")
    before = sites.network.sent_bytes("server")

    info = sites.call("second", "getNetInfo")
    assert (info["source"], info["bottleneck_mbps"]) == ("aggregate", near(45))
    assert sites.egrid("second", "advise", "server")["source"] == "aggregate"
    assert "bottleneck" not in results(info)
    assert sites.network.sent_bytes("server") - before < 10_000


@with_sites
def test_hosts_behind_one_link_are_found_to_share_it(sites):
    sites.network.wan("set", "other", "rate=45")
    for site, host in (("client", "one"), ("client", "two"), ("other", "three")):
        sites.network.wan("host", site, host)
    sites.serve(config="aggregate = bottleneck\nmonitor = one, two")
    sites.egrid("server", "monitor", "add", "three")

    def aggregates():
        return [path.get("aggregate") for _, path in sorted(server_paths(sites).items())]

    wait_until(lambda: aggregates() == ["via 10.77.2.1"] * 2 + ["via 10.77.3.1"], "grouping")


@with_sites
def test_a_trace_across_a_slow_bottleneck_spares_the_bandwidth_probe(sites):
    sites.network.wan("set", "client", "rate=2")
    sites.network.wan("host", "client", "one")
    sites.network.wan("host", "client", "two")
    sites.serve(config="aggregate = slow-bottleneck 3Mbit\nmonitor = one")
    wait_until(lambda: any("aggregate" in p for p in server_paths(sites).values()), "placing")

    info = sites.call("two", "getNetInfo")
    assert (info["source"], info["bottleneck_mbps"]) == ("aggregate", near(2))
    assert not {"bottleneck", "hops"} & set(results(info))


@with_sites
def test_every_test_runs_once_the_configuration_is_reloaded(sites):
    sites.serve("client")
    sites.run("client", "iperf3", "--server", "--daemon")
    sites.serve()
    tests = "ping,traceroute,bottleneck,hops,throughput,iperf3"
    sites.configure("server", f"monitor = client tests={tests}")

    def latest():
        return results(sites.call("client", "getNetInfo", {"wait_s": 0}))

    wait_until(lambda: sites.egrid("server", "monitor", "list")["hosts"], "reloading")
    wait_until(lambda: "iperf3" in latest(), "testing")
    found = latest()
    assert found["traceroute"]["route"] == ["10.77.2.1"]
    assert found["bottleneck"]["note"].startswith("packet trains")
    assert 1 < found["throughput"]["throughput_mbps"] < 60
    assert 1 < found["iperf3"]["throughput_mbps"] < 60


@with_sites
def test_two_servers_that_monitor_each_other_take_turns(sites):
    sites.serve("server")
    sites.serve("client")
    sites.configure("server", "monitor = client tests=ping,throughput")
    sites.configure("client", "monitor = server tests=ping,throughput")

    def streams():
        asked = ({"wait_s": 0, "direction": way} for way in ("send", "receive"))
        return [results(sites.call("client", "getNetInfo", ask)).get("throughput") for ask in asked]

    wait_until(lambda: len(server_paths(sites)) == 2 and all(streams()), "both tests")
    first, second = streams()
    assert abs(first["time_s"] - second["time_s"]) > 1, "each lasts over a second"
    assert min(first["throughput_mbps"], second["throughput_mbps"]) > 1


@with_sites
def test_the_python_package(sites):
    work = sites.work
    source = shutil.copytree(CLIENTS / "python", work / "source")
    install = ("pip", "install", "--quiet", "--target", work / "lib", source)
    subprocess.run([sys.executable, "-m", *install], check=True)
    sites.serve()
    sites.serve("other")
    script = f"""
import json, pathlib, sys
sys.path.insert(0, {str(work / "lib")!r})
import enablegrid

def refusal(call):
    try:
        call()
    except enablegrid.EnableError as error:
        return str(error)

token = "\\ufeff" + pathlib.Path({str(work / "server/token")!r}).read_text()
trusted = enablegrid.Client("other", "server", token=token)
trusted.report(5 << 30, 1100, direction="send", bottleneck_mbps=40)
print(json.dumps([
    enablegrid.Client("server:1", "server").get_buffer_size(),
    enablegrid.get_advice("server", direction="send"),
    trusted.get_net_info(host="other")["rtt_ms"],
    refusal(lambda: enablegrid.Client("server").report(1, 1)),
    refusal(enablegrid.Client("other", token=token).get_advice),
]))
"""
    window, sending, rtt_ms, tokenless, impostor = json.loads(
        sites.run("client", sys.executable, "-c", script)
    )
    assert window == near(168_750)
    assert sending["bottleneck_mbps"] == 40
    assert sending["buffer_bytes"] > sending["window_bytes"], "a legacy host must set its buffer"
    assert rtt_ms == near(10)
    assert "token" in tokenless
    assert "not the site" in impostor


@with_sites
def test_the_c_library(sites):
    work = sites.work
    flags = "CFLAGS=-Wall -Wextra -Werror -g -fsanitize=address,undefined"
    subprocess.run(["make", "-s", "-C", CLIENTS / "c", f"BUILD={work}", flags], check=True)
    sites.serve()

    output = sites.run("client", work / "example", "other, [fd77:1::1]:1,server:7171")
    printed = dict(line.split(" ", 1) for line in output.splitlines())
    assert int(printed["window_bytes"]) == near(168_750)
    assert int(printed["buffer_bytes"]) > int(printed["window_bytes"])
    assert float(printed["bottleneck"].split()[1]) == near(45)
    for servers in ("other", "", "server:0", "[", ":"):
        with pytest.raises(subprocess.CalledProcessError) as failure:
            sites.run("client", work / "example", servers)
        assert failure.value.returncode == 1
