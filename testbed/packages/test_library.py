"""The Maven artifacts, and projects that depend on them."""

import re
from zipfile import ZipFile

import pytest

OPTIONAL = "picocli|slf4j-simple|canl|micrometer|prometheus|uplot|nimbus|bcp|sqlite|postgres|flyway"
NATIVE = "native-epoll|tcnative"


def round_trip(user, site, java_home, *program):
    data = user.write_original()
    (user.home / "token").write_text(site.token)
    java = [java_home / "bin/java", "-XX:TieredStopAtLevel=1"]
    printed = user.run(*java, *program, site.host, "token", f"lab:{user.name}").stdout

    assert (site.root / user.name).read_bytes() == data
    assert (user.home / "copy").read_bytes() == data
    assert "127.0.0.1" in (user.home / "paths.json").read_text()
    said = dict(re.findall(r"^(\w+): (\w+)$", printed, re.MULTILINE))
    assert said["advice"] != "DEFAULT"
    return said


def names(jar):
    with ZipFile(jar) as archive:
        return archive.namelist()


def version(library, jars):
    (found,) = re.findall(rf"{library}-(\d\S*)\.jar", " ".join(map(str, jars)))
    return found


@pytest.mark.parametrize(
    ("module", "api"), [("core", "Enable"), ("transfer", "transfer/TransferClient")]
)
def test_sources_and_javadoc_come_with_each_jar(built, module, api):
    (sources,) = built.glob(f"artifacts/enable-{module}-*-sources.jar")
    (javadoc,) = built.glob(f"artifacts/enable-{module}-*-javadoc.jar")
    assert f"org/enablegrid/{api}.java" in names(sources)
    assert f"org/enablegrid/{api}.html" in names(javadoc)
    assert not [page for page in names(javadoc) if re.search("/(internal|cli)/", page)]


@pytest.mark.parametrize(("java", "native"), [("17", True), ("17", False), ("newest", False)])
def test_a_project_needs_only_enable_transfer(built, javas, user, site, java, native):
    jars = [*built.glob("plain/target/*.jar"), *built.glob("plain/target/dependency/*.jar")]
    assert not [jar.name for jar in jars if re.match(OPTIONAL, jar.name)]
    path = ":".join(str(jar) for jar in jars if native or not re.search(NATIVE, jar.name))

    said = round_trip(user, site, javas[java], "-cp", path, "consumer.RoundTrip")

    assert said["epoll"] == said["boringssl"] == str(native).lower()
    assert (said["java"] == "17") == (java == "17")


@pytest.mark.parametrize(
    ("boot", "java", "netty"), [("3", "17", "4.1."), ("4", "newest", "4.2.")], ids=["3", "4"]
)
def test_spring_boot_picks_the_versions(built, javas, user, site, boot, java, netty):
    (jar,) = built.glob(f"boot-{boot}.*/target/*.jar")
    assert version("netty-handler", names(jar)).startswith(netty)
    if boot == "3":
        ours = built.glob("plain/target/dependency/*")
        assert version("jackson-core", names(jar)) != version("jackson-core", ours)

    said = round_trip(user, site, javas[java], "-jar", jar)

    assert said["epoll"] == said["boringssl"] == "true"
