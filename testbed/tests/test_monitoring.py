"""A real server's dashboard in Chromium, its metrics, and its log."""

import json
import os
import re
import shlex
import ssl
import subprocess
import xmlrpc.client
from contextlib import closing
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from harness.grid import Run, wait_until
from harness.network import LAUNCHER
from harness.webdav import DavSite

MARKUP = "<img src=x onerror=alert(1)>\"'&amp;<script>alert(2)"
SHIFTED = "127.0.1.1"


class Site(DavSite):
    """A passive server that has been told of transfers, and a client that calls it `s`."""

    def __init__(self, work):
        super().__init__(work, config="passive = yes\naggregate = subnet\n")
        self.work = work
        self.egrid(
            "site", "add", "s", f"127.0.0.1:{self.port}", "--token-file", self.home / "token"
        ).succeed()
        rpc = xmlrpc.client.ServerProxy(
            self.url("RPC2"),
            context=ssl.create_default_context(cafile=self.ca),
            headers=[("Authorization", f"Bearer {self.token}")],
        )
        for host, rtts_ms in ((SHIFTED, [50] * 5 + [200] * 3), ("127.0.1.2", [50] * 3)):
            for rtt_ms in rtts_ms:
                figures = {"bytes": 1e8, "seconds": 10, "rtt_ms": rtt_ms, "bottleneck_mbps": 100}
                rpc.enable.report(host, figures)

    def egrid(self, *arguments, **env):
        env |= {"EGRID_HOME": str(self.work / "client")}
        return Run([LAUNCHER, *arguments], os.environ | env, self.work / "client.log")

    def curl(self, path, *options):
        command = ["curl", "-fsS", "--cacert", self.ca, "--oauth2-bearer", self.token, *options]
        return subprocess.check_output([*command, self.url(quote(path))], text=True)

    def logged(self):
        """The fields of each transfer's line."""
        lines = re.findall(r" INFO transfer (.*)\n", self.server.output)
        return [dict(pair.split("=", 1) for pair in shlex.split(line)) for line in lines]


@pytest.fixture(scope="module")
def site(launcher, tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("monitoring"))) as site:
        yield site


def sign_in(page, site, token):
    page.goto(site.url("dashboard"))
    page.get_by_label("Token").fill(token)
    page.get_by_label("Token").press("Enter")


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def test_each_transfer_has_one_line_and_a_copy_loads_no_micrometer(site, tmp_path):
    (tmp_path / "file").write_text("12345")
    name = f"logged/{MARKUP}"

    copy = site.egrid("cp", tmp_path / "file", f"s:{name}", EGRID_JAVA_OPTS="-Xlog:class+load")
    copy.succeed()
    assert "TransferClient" in copy.output
    assert not re.search("micrometer|prometheus", copy.output, re.IGNORECASE)
    site.egrid("cp", f"s:{name}", "s:logged/twin").succeed()
    source = f"Source: {site.url(quote(name))}?authz=hush"
    forwarded = f"TransferHeaderAuthorization: Bearer {site.token}"
    assert "success" in site.curl("logged/pulled", "-X", "COPY", "-H", source, "-H", forwarded)

    def lines():
        keys = ("protocol", "path", "files", "sent", "received", "outcome")
        mine = [line for line in site.logged() if line["path"].startswith("logged")]
        return sorted(tuple(line[key] for key in keys) for line in mine)

    wait_until(lambda: len(lines()) >= 4, "logging")
    assert lines() == [
        ("block", name, "1", "0", "5", "ok"),
        ("order", "logged", "1", "5", "5", "ok"),
        ("webdav", name, "1", "5", "0", "ok"),
        ("webdav", "logged/pulled", "1", "0", "5", "ok"),
    ]
    assert "hush" not in site.server.output
    assert site.token not in site.server.output


def test_the_command_serves_metrics(site):
    assert 'enable_anomalies_total{kind="shift",metric="rtt_ms"} 1.0' in site.curl("metrics")


def test_only_a_token_opens_the_dashboard_and_it_stays_out_of_urls(site, page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))

    sign_in(page, site, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("token")
    sign_in(page, site, f" {site.token} ")
    expect(card(page, "Paths")).to_contain_text(SHIFTED)
    page.reload()
    expect(card(page, "Paths")).to_contain_text(SHIFTED)
    page.get_by_role("button", name="Sign out").click()

    expect(page.get_by_label("Token")).to_be_visible()
    assert SHIFTED not in page.content()
    assert set(urls) == {site.url("dashboard")}
    assert site.token not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_a_transfer_is_followed_to_its_end(site, page, tmp_path):
    (tmp_path / MARKUP).write_bytes(os.urandom(20_000_000))
    sign_in(page, site, site.token)

    copy = site.egrid("cp", "--limit-rate", "200k", tmp_path / MARKUP, "s:watched/")
    try:
        expect(card(page, "Running")).to_contain_text(f"watched/{MARKUP}")
        expect(card(page, "Running")).to_contain_text(re.compile(r"\d% of 20 MB"))
    finally:
        copy.process.terminate()
        copy.wait()

    expect(card(page, "Running")).to_contain_text("No transfer is running")
    ended = card(page, "Ended").get_by_role("row").filter(has_text=f"watched/{MARKUP}")
    expect(ended).to_contain_text("cancelled")
    assert page.locator("main img, main script").count() == 0


def test_paths_have_history_anomalies_and_aggregates(site, page):
    sign_in(page, site, site.token)

    expect(card(page, "Anomalies")).to_contain_text("50 ms → 200 ms")
    expect(card(page, "Aggregates")).to_contain_text("127.0.1.0/24")
    page.get_by_label("Filter paths").fill(SHIFTED)
    expect(page.locator("tr.path")).to_have_count(1)
    expect(page.locator("tr.path")).to_contain_text("1 anomaly")
    page.locator("tr.path").press("Enter")
    expect(page.locator("tr.history canvas")).to_have_count(2)
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator("html")).to_have_js_property("scrollWidth", 390)


def test_rules_show_with_their_backlog_failures_and_jobs(site, page):
    catalog = f"jdbc:sqlite:{site.home}/catalog.db"
    data_set = site.root / "kept" / MARKUP
    data_set.mkdir(parents=True)
    (data_set / "lost").write_text("12345")
    site.egrid("rule", "add", f"s:kept/{MARKUP}", "--copies", "1", EGRID_CATALOG=catalog).succeed()
    site.egrid("reconcile", "--once", EGRID_CATALOG=catalog).succeed()
    sign_in(page, site, site.token)
    expect(card(page, "Rules")).to_contain_text(f"1 copy of s:kept/{MARKUP}")
    expect(card(page, "Rules").get_by_text("met", exact=True)).to_be_visible()

    (data_set / "lost").unlink()
    assert site.egrid("reconcile", "--once", EGRID_CATALOG=catalog).wait() == 3

    expect(card(page, "Rules")).to_contain_text("1 stuck")
    expect(card(page, "Failures")).to_contain_text(f"{MARKUP}/loststuckno copy is left")
    expect(card(page, "Jobs")).to_contain_text(f"verify grid:kept/{MARKUP}")
    assert page.locator("main img, main script").count() == 0


def test_markup_in_any_name_stays_text_and_an_outage_shows(site, page):
    """A server refuses such host names, so they are put into its answer on the way."""
    site.curl("any", "-X", "PUT", "-d", "x")
    wait_until(lambda: any(line["path"] == "any" for line in site.logged()), "logging")
    answer = site.curl("dashboard", "-X", "POST")
    names = "host|address|peer|token|path|file|remote|error|reason|name|aggregate|kind|outcome"
    escaped = json.dumps(MARKUP)[:-1]
    marked = re.sub(rf'("(?:{names})":|"hosts":\[)"', lambda found: found[1] + escaped, answer)
    up = True

    def intercept(route):
        if route.request.method != "POST":
            route.continue_()
        elif up:
            route.fulfill(body=marked, content_type="application/json")
        else:
            route.abort()

    page.route("**/dashboard", intercept)
    sign_in(page, site, site.token)
    page.locator("tr.path").first.click()

    for title in ("Ended", "Paths", "Anomalies", "Aggregates"):
        expect(card(page, title)).to_contain_text(MARKUP)
    assert page.locator("header img, main img, main script").count() == 0
    up = False
    expect(page.get_by_role("status")).to_contain_text("no answer")
    up = True
    expect(page.get_by_role("status")).to_have_text("live")
