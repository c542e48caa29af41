"""Rules on four sites, with each kind of catalogue."""

import os
import re
import signal
import time

import pytest
from needs import give_up

from harness.cases import MB
from harness.data import digests, write_noise
from harness.grid import wait_until
from harness.meters import printed_json
from harness.postgres import postgres_at, programs
from harness.sites import sites_on

FILES = 20_000


@pytest.fixture(scope="module")
def sites(privileges, launcher, tmp_path_factory):
    rates = {"a": 200, "b": 20, "c": 200, "d": 200}
    links = {site: f"rtt=4,rate={rate}" for site, rate in rates.items()}
    with sites_on(links, "rtt=2,rate=1000", tmp_path_factory.mktemp("replicas")) as sites:
        yield sites


@pytest.fixture(scope="module")
def postgres(sites):
    if not programs():
        give_up("Debian's package postgresql")
    with postgres_at(sites.network, "client") as postgres:
        yield postgres


def answer(run, status=0):
    assert run.wait() == status, run.output
    return printed_json(run)


def flip_a_bit(path):
    before = path.stat()
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_three_copies_avoid_the_slow_site_and_are_repaired_after_an_audit(sites):
    for n in range(3):
        write_noise(sites.root("a") / f"run42/{n}.dat", 3 * MB, seed=n)
    original = digests(sites.root("a") / "run42")
    sites.egrid("rule", "add", "a:run42", "--copies", "3", "--sites", "a,b,c,d").succeed()
    sites.egrid("reconcile", "--once").succeed()
    assert [digests(sites.root(site) / "run42") for site in "bcd"] == [{}, original, original]

    (sites.root("c") / "run42/0.dat").unlink()
    flip_a_bit(sites.root("d") / "run42/1.dat")
    findings = answer(sites.egrid("audit", "--json"), status=3)["findings"]
    assert [(it["kind"], it["location"]) for it in findings] == [
        ("missing", "c:run42/0.dat"),
        ("damaged", "d:run42/1.dat"),
    ]

    sites.egrid("reconcile", "--once").succeed()
    assert [digests(sites.root(site) / "run42") for site in "bcd"] == [{}, original, original]
    sites.egrid("audit").succeed()


def test_the_slow_replica_is_listed_last_and_a_copy_reads_from_several(sites, tmp_path):
    write_noise(sites.root("b") / "slow/file", 12 * MB)
    catalog = ("--catalog", f"jdbc:sqlite:{tmp_path}/catalog.db")
    sites.egrid("rule", "add", "b:slow", "--copies", "3", "--sites", "c,d", *catalog).succeed()
    sites.egrid("reconcile", "--once", *catalog).succeed()

    replicas = answer(sites.egrid("where", "--json", "grid:slow/file", *catalog))["replicas"]
    assert [it["state"] for it in replicas] == ["verified"] * 3
    assert replicas[-1]["site"] == "b"

    sent = {site: sites.network.sent_bytes(site) for site in "bcd"}
    sites.egrid("cp", "-r", "grid:slow", tmp_path, *catalog).succeed()
    assert digests(tmp_path / "slow") == digests(sites.root("b") / "slow")
    assert sum(sites.network.sent_bytes(site) - sent[site] > MB / 2 for site in "bcd") >= 2


def test_three_workers_outlast_a_death_a_freeze_and_a_crash_of_the_database(sites, postgres):
    for n in range(FILES):
        write_noise(sites.root("a") / f"many/{n % 40}/{n}.dat", 200, seed=n)
    catalog = ("--catalog", postgres.url("many"))
    sites.egrid("rule", "add", "a:many", "--copies", "3", "--sites", "c,d", *catalog).succeed()
    workers = [sites.egrid("reconcile", *catalog) for _ in range(3)]

    def ask(statement):
        return postgres.query("many", statement)

    def freeze_one_that_copies(among):
        """Frozen before the job is looked at again. A locked one may be about to commit its end."""
        for worker in among:
            copying = "SELECT id FROM job WHERE state = 'running' AND kind = 'copy'"
            copying += f" AND worker LIKE '%:{worker.process.pid}' FOR SHARE SKIP LOCKED"
            if ask(copying):
                worker.process.send_signal(signal.SIGSTOP)
                if jobs := ask(copying):
                    return worker, jobs[0][0]
                worker.process.send_signal(signal.SIGCONT)
        return None

    def stop_one(among):
        caught = []
        wait_until(lambda: caught.append(freeze_one_that_copies(among)) or caught[-1], "a copy")
        return caught[-1]

    def poll(statement):
        time.sleep(0.5)
        return ask(statement)

    def is_taken_over(worker, job):
        ((state, name),) = poll(f"SELECT state, worker FROM job WHERE id = {job}")
        return state in ("done", "failed") and not name.endswith(f":{worker.process.pid}")

    killed, its_job = stop_one(workers)
    killed.kill()
    workers.remove(killed)
    frozen, frozen_job = stop_one(workers)
    postgres.crash()
    postgres.start()
    wait_until(lambda: is_taken_over(killed, its_job), "the dead worker's job", 120)
    wait_until(lambda: is_taken_over(frozen, frozen_job), "the frozen worker's job", 120)
    frozen.process.send_signal(signal.SIGCONT)
    met = "SELECT count(*) FROM file WHERE state = 'met'"
    wait_until(lambda: poll(met) == [[str(FILES)]], "every copy", 420)
    for worker in workers:
        worker.process.terminate()
        worker.succeed()

    rows = ask(
        "SELECT site, convert_from(path, 'UTF8'), replica.state, encode(sha256, 'hex'),"
        " replica.modified_s * 1000000000 + replica.modified_ns"
        " FROM file JOIN replica ON file_id = id"
    )
    on_disk = [
        [site, f"/many/{path}", "verified", sha256, str((top / path).stat().st_mtime_ns)]
        for site in "abcd"
        for top in [sites.root(site) / "many"]
        for path, sha256 in digests(top).items()
    ]
    assert len(rows) == 3 * FILES
    assert sorted(rows) == sorted(on_disk)
    dump = postgres.run("pg_dump", "-h", "127.0.0.1", "many")
    assert not any((sites.work / site / "token").read_text().strip() in dump for site in "abcd")


def test_the_metrics_follow_the_database_through_a_restart(sites, postgres):
    catalog = ("--catalog", postgres.url("watched"))
    (sites.root("a") / "watched").mkdir()
    sites.egrid("rule", "add", "a:watched", "--copies", "1", *catalog).succeed()
    server = sites.egrid("serve", *catalog)
    server.await_serving()
    home = sites.work / "client"
    token = (home / "token").read_text().strip()
    curl = ("curl", "-fsS", "--cacert", str(home / "ca.pem"), "--oauth2-bearer", token)

    def shows(*lines):
        time.sleep(0.5)
        metrics = sites.network.administer("client", *curl, "https://localhost:7171/metrics")
        return set(lines) <= set(metrics.splitlines())

    wait_until(lambda: shows("enable_catalog_up 1.0", "enable_rules 1.0"), "the first reading")
    postgres.crash()
    try:
        wait_until(lambda: shows("enable_catalog_up 0.0", "enable_rules 1.0"), "the outage")
    finally:
        postgres.start()
    wait_until(lambda: shows("enable_catalog_up 1.0"), "the return")
    server.kill()


def test_a_catalogue_moves_to_postgresql_and_back_with_its_queue(sites, postgres, tmp_path):
    write_noise(sites.root("a") / "moved/file", 20 * MB)
    first, last = (f"jdbc:sqlite:{tmp_path}/{name}.db" for name in ("first", "last"))
    middle = postgres.url("moved") + "&password=hush"

    def egrid(catalog, *arguments):
        return sites.egrid(*arguments, "--catalog", catalog)

    egrid(first, "rule", "add", "a:moved", "--copies", "2", "--sites", "c").succeed()
    egrid(first, "reconcile", "--once").succeed()
    slow = ("cp", "--json", "--detach", "--limit-rate", "100k", "a:moved/file", "d:queued")
    job = str(answer(egrid(first, *slow))["job"])
    egrid(first, "catalog", "move", middle).succeed()
    refused = egrid(first, "jobs")
    assert refused.wait() == 1
    assert "has moved to jdbc:postgresql://127.0.0.1/moved;" in refused.output

    worker = egrid(middle, "reconcile", "--once")
    sites.await_bytes(sites.root("d") / "queued", 50_000, worker)
    egrid(middle, "jobs", "cancel", job).succeed()
    worker.succeed()
    logs = [sites.servers[site] for site in "ad"]
    cancelled = re.compile("protocol=order .*queued.* outcome=cancelled")
    wait_until(lambda: any(cancelled.search(log.output) for log in logs), "the end of the copy")
    assert not (sites.root("d") / "queued").exists()

    status = answer(egrid(middle, "rule", "list", "--json"))
    egrid(middle, "catalog", "move", last).succeed()
    assert answer(egrid(last, "rule", "list", "--json")) == status
    assert answer(egrid(last, "audit", "--json")) == {"findings": [], "verified": 2}
