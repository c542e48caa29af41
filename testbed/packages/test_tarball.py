"""The tarball."""


def test_copies_on_the_newest_java_from_an_archive_in_the_users_cache(tarball, javas, site, keeper):
    assert keeper.starts_from_archive(tarball, JAVA_HOME=javas["newest"])
    keeper.round_trip(tarball, site, JAVA_HOME=javas["newest"])
    assert len(list(keeper.home.glob(".cache/egrid/archives/*/classes.jsa"))) == 1


def test_copies_with_nowhere_to_write_an_archive(tarball, site, user):
    user.round_trip(tarball, site, HOME="/nonexistent")
