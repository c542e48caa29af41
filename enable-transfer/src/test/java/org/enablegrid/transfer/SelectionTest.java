package org.enablegrid.transfer;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.enablegrid.transfer.model.FileResult.Outcome.COPIED;
import static org.enablegrid.transfer.model.FileResult.Outcome.FAILED;
import static org.enablegrid.transfer.model.FileResult.Outcome.MISSING;
import static org.enablegrid.transfer.model.FileResult.Outcome.UP_TO_DATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferException.Code;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.testing.ForwardingStorage;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SelectionTest extends SiteFixture {
  /** Of the text "a". */
  private static final String MD5_OF_A = "0cc175b9c0f1b6a831c399e269772661";

  private void link(String path, String target) throws IOException {
    Files.createSymbolicLink(from.resolve(path), Path.of(target));
  }

  @Test
  void patternsMakeOnlyTheDirectoriesThatTheyNeed() throws IOException {
    start(Way.DOWN);
    Trees.make(
        from, "a/b/x.root", "a/b/x.log", "logs/y.log", "tmp/z.root", "raw/empty/", "raw/any");
    Selection selection =
        Selection.ALL.withIncludes(List.of("*.root", "/raw/")).withExcludes(List.of("tmp/"));

    run(Way.DOWN.copy(site, ".", "").withSelection(selection)).orThrow();
    assertThat(Trees.paths(to))
        .containsExactly("a", "a/b", "a/b/x.root", "raw", "raw/any", "raw/empty");
  }

  @Test
  void namedPathsKeepTheirDirectoriesAndListNoOthers() throws IOException {
    Set<String> listed = ConcurrentHashMap.newKeySet();
    start(
        Way.DOWN,
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public DirectoryReader list(FilePath path) throws IOException {
                listed.add(path.toString());
                return super.list(path);
              }
            });
    Trees.make(from, "a/b/one", "a/b/other", "a.txt", "a/two", "tree/x/y", "huge/z");
    Files.setAttribute(from.resolve("a"), "unix:mode", 0700);
    List<FilePath> named =
        paths("tree/x/y", "a/two", "a.txt", "tree", "a/b/one", "no/such", "a/two");

    assertThat(outcomes(Way.DOWN.sync(site).withSelection(Selection.ALL.withPaths(named))))
        .containsOnly(
            entry("a/b/one", COPIED),
            entry("a/two", COPIED),
            entry("a.txt", COPIED),
            entry("tree/x/y", COPIED),
            entry("no/such", FAILED));
    assertThat(listed).containsOnly("from/tree", "from/tree/x");
    assertThat(Trees.names(to)).containsExactly("a", "a.txt", "tree");
    assertThat(Trees.describe(to).get("a")).isEqualTo(Trees.describe(from).get("a"));
  }

  @Test
  void aListLongerThanAFrameIsTakenWhole() throws IOException {
    start(Way.DOWN);
    List<FilePath> named = new ArrayList<>();
    for (int i = 0; i < 1500; i++) {
      String path = i % 3 + "/" + "n".repeat(240) + i;
      Trees.make(from, path);
      named.add(FilePath.of(path));
    }

    assertThat(
            outcomes(
                    Way.DOWN
                        .sync(site)
                        .withDryRun(true)
                        .withSelection(Selection.ALL.withPaths(named)))
                .values())
        .hasSize(1500)
        .containsOnly(MISSING);
  }

  @Test
  void aResultsPathSelectsThatFileAgain() throws IOException {
    start(Way.UP);
    Trees.make(from, "one", "tree/a", "tree/b");
    TransferRequest several =
        TransferRequest.copy(
            List.of(site.here("from/one"), site.here("from/tree")), TestSite.there("to"));

    assertThat(outcomes(several.withSelection(Selection.ALL.withPaths(paths("tree/a")))))
        .containsOnly(entry("tree/a", COPIED));
    assertThat(
            outcomes(
                Way.UP
                    .copy(site, "one", "renamed")
                    .withSelection(Selection.ALL.withPaths(paths("one")))))
        .containsOnly(entry("one", COPIED));
    assertThat(outcomes(several.withSelection(Selection.ALL.withPaths(List.of())))).isEmpty();
    assertThat(Trees.paths(to)).containsExactly("renamed", "tree", "tree/a");
    assertThatThrownBy(() -> run(several.withSelection(Selection.ALL.withPaths(paths("a")))))
        .hasMessageContaining("none of the sources");
  }

  @Test
  void pairsLandWhereTheySay() throws IOException {
    start(Way.UP);
    Trees.make(from, "a", "tree/b", "unnamed");
    List<Selection.Pair> pairs =
        Stream.of("a 2024/first", "a second", "tree moved/here", "gone x")
            .map(line -> paths(line.split(" ")))
            .map(ends -> new Selection.Pair(ends.get(0), ends.get(1)))
            .toList();
    Selection selection = Selection.ALL.withPairs(pairs);

    assertThat(outcomes(Way.UP.sync(site).withSelection(selection.withPaths(paths("tree/b")))))
        .containsOnly(entry("tree/b", COPIED));
    assertThat(run(Way.UP.copy(site, "", "").withSelection(selection)).failures())
        .map(FileResult::path)
        .isEqualTo(paths("gone"));
    assertThat(Trees.paths(to))
        .containsExactly("2024", "2024/first", "moved", "moved/here", "moved/here/b", "second");
  }

  @Test
  void checksumsStopABadSourceMendABadCopyAndMissNothing() throws IOException {
    start(Way.UP);
    Trees.make(from, "a", "bad", "unlisted");
    Map<FilePath, String> sums =
        Map.of(
            FilePath.of("a"),
            MD5_OF_A,
            FilePath.of("bad"),
            MD5_OF_A,
            FilePath.of("lost"),
            MD5_OF_A);
    TransferRequest sync = Way.UP.sync(site).withSelection(Selection.ALL.withChecksums(sums));

    assertThat(outcomes(sync))
        .containsOnly(
            entry("a", COPIED),
            entry("bad", FAILED),
            entry("lost", FAILED),
            entry("unlisted", COPIED));
    assertThat(resultOf("a").digest()).contains("md5:" + MD5_OF_A);
    assertThat(failureOf("bad").code()).isEqualTo(Code.CORRUPT);
    assertThat(to.resolve("bad")).doesNotExist();
    Trees.rot(to.resolve("a"));
    assertThat(outcomes(sync)).contains(entry("a", COPIED));
    assertThat(run(Way.UP.copy(site, "a", "").withSelection(sync.selection())).succeeded())
        .isTrue();
    assertThat(run(Way.UP.copy(site, "unlisted", "").withSelection(sync.selection())).succeeded())
        .isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void followedLinksArriveAsWhatTheyLeadTo(Way way) throws IOException {
    start(way);
    Trees.make(from.getParent(), "store/data", "store/sub/deep");
    link("file", "../store/data");
    link("chain", "./file");
    link("tree", "../store/");
    link("through", "tree/sub/../data");
    link("dangling", "nothing");
    link("self", "self");
    link("../store/sub/back", "../../from");
    link("absolute", from.resolveSibling("store/data").toString());
    link("outside", "../../local/../../../../../../../../../../../.." + from.resolve("file"));
    Selection following = Selection.ALL.withFollowLinks(true);
    FileResult.Outcome beyondTheRoot = way == Way.DOWN ? FAILED : COPIED;

    assertThat(outcomes(way.sync(site).withSelection(following)))
        .containsOnly(
            entry("file", COPIED),
            entry("chain", COPIED),
            entry("through", COPIED),
            entry("tree/data", COPIED),
            entry("tree/sub/deep", COPIED),
            entry("tree/sub/back", FAILED),
            entry("dangling", FAILED),
            entry("self", FAILED),
            entry("absolute", beyondTheRoot),
            entry("outside", beyondTheRoot));
    assertThat(Files.isSymbolicLink(to.resolve("chain"))).isFalse();
    assertThat(to.resolve("chain")).hasContent("store/data");
    assertThat(
            outcomes(
                way.sync(site)
                    .withByChecksum(true)
                    .withSelection(following.withPaths(paths("tree/sub/deep")))))
        .containsOnly(entry("tree/sub/deep", UP_TO_DATE));
  }

  @Test
  void aLinkGivesNoRightThatTheTokenLacks() throws IOException {
    start(Way.DOWN);
    Trees.make(site.root, "secret", "from/open");
    link("allowed", "../from/open");
    link("denied", "../secret");
    link("state", "../.state/token");
    TransferRequest sync = Way.DOWN.sync(site).withSelection(Selection.ALL.withFollowLinks(true));
    assertThat(outcomes(sync.withDryRun(true)))
        .contains(entry("denied", MISSING), entry("state", FAILED));
    Grant.Scope scope = new Grant.Scope("from", Set.of(Grant.Verb.READ));
    client =
        site.client(site.port(), site.mint(new Grant("id", "ada", List.of(scope), null, false)));

    assertThat(outcomes(sync))
        .containsOnly(
            entry("open", COPIED),
            entry("allowed", COPIED),
            entry("denied", FAILED),
            entry("state", FAILED));
  }
}
