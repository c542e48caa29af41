"""These tests change the system, so `.ci/packages` runs them in the sandbox."""

import os
import shutil
from pathlib import Path

import pytest
from users import User, as_root, serving

if not Path("/run/sandbox").exists():
    pytest.skip("run these through .ci/packages", allow_module_level=True)


@pytest.fixture(scope="session")
def built():
    return Path(os.environ["PACKAGES"])


@pytest.fixture(scope="session")
def javas(built):
    """The homes of the oldest Java that is supported, and of the newest at hand."""
    oldest = next(Path("/usr/lib/jvm").glob("java-17-*"))
    return {"17": oldest, "newest": built / "newest-java"}


@pytest.fixture(scope="session")
def deb(built):
    """Installed for all tests. Purging it then leaves only the site's secrets."""
    (package,) = built.glob("dist/*.deb")
    Path("/var/lib/man-db/auto-update").unlink(missing_ok=True)  # Indexing takes seconds.
    as_root("dpkg", "--install", package)
    yield package
    Path("/var/lib/egrid/token").touch()
    as_root("dpkg", "--purge", "egrid")
    left = as_root(
        "find", "/etc", "/usr/bin", "/usr/lib", "/var", "-maxdepth", "2", "-name", "egrid*"
    )
    assert left.stdout == "/var/lib/egrid\n"
    assert Path("/var/lib/egrid/token").exists()


@pytest.fixture
def user():
    user = User.add()
    yield user
    shutil.rmtree(user.home)


@pytest.fixture(scope="session")
def tarball(built):
    """A link to the command, which root has unpacked."""
    prefix, link = Path("/srv/my tools"), Path("/srv/egrid-link")
    prefix.mkdir()
    as_root("tar", "-xf", *built.glob("dist/*.tar.gz"), "--strip-components=1", "-C", prefix)
    link.symlink_to("my tools/bin/egrid")
    return link


@pytest.fixture(scope="session")
def keeper():
    return User.add()


@pytest.fixture(scope="session")
def site(tarball, javas, keeper):
    with serving(keeper, tarball, JAVA_HOME=javas["newest"]) as site:
        yield site
