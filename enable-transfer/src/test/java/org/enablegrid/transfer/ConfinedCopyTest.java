package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TokenTerms;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Links that a peer sends, or that appear while a copy runs, lead it nowhere. */
class ConfinedCopyTest extends SiteFixture {
  @TempDir Path outside;

  @ParameterizedTest
  @EnumSource
  void aLinkFromAnEarlierCopyIsNotWrittenThrough(Way way) throws IOException {
    start(way);
    Trees.make(outside, "kept");
    Files.createSymbolicLink(from.resolve("door"), outside);
    Files.createSymbolicLink(from.resolve("file"), outside.resolve("kept"));
    run(way.sync(site)).orThrow();
    Map<String, String> before = Trees.describe(outside);
    Files.delete(from.resolve("door"));
    Files.delete(from.resolve("file"));
    Trees.make(from, "door/planted", "file");

    run(way.sync(site));

    assertThat(to.resolve("file")).hasContent("file");
    assertThat(Trees.describe(outside)).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource
  void aDestinationSwappedForALinkMeanwhileGetsNothing(Way way) throws Exception {
    start(way);
    for (int i = 0; i < 5; i++) {
      Trees.write(from.resolve("d/f" + i), 100_000);
    }
    Transfer transfer = client.start(way.sync(site).withLimitBytesPerSecond(1_000_000));
    TestGrid.await(() -> Files.isDirectory(to.resolve("d")));

    Files.move(to.resolve("d"), to.resolve("former"));
    Files.createSymbolicLink(to.resolve("d"), outside);

    assertThat(transfer.result().join().succeeded()).isFalse();
    assertThat(outside).isEmptyDirectory();
  }

  @Test
  void aCopyThatTheServerRunsHasNoMoreReachThanItsToken() throws IOException {
    start(Way.UP);
    Trees.make(outside, "secret");
    Trees.make(site.root, "theirs/secret", "mine/f");
    Files.createSymbolicLink(site.root.resolve("mine/out"), outside);
    Files.createSymbolicLink(site.root.resolve("mine/across"), Path.of("../theirs"));
    Files.createSymbolicLink(site.root.resolve("mine/state"), Path.of("../.state"));
    FilePath mine = FilePath.of("mine");
    TokenTerms terms =
        TokenTerms.of("ada")
            .allowing(TokenTerms.Right.READ, mine)
            .allowing(TokenTerms.Right.OVERWRITE, mine);
    client =
        site.client(site.port(), SiteTokens.open(site.state).create(terms).secret().orElseThrow());

    for (String other :
        List.of("theirs/secret", "mine/out/secret", "mine/across/secret", "mine/state/token")) {
      Location beyond = TestSite.there(other);
      TransferRequest in = TransferRequest.copy(beyond, TestSite.there("mine/got"));
      for (TransferRequest request :
          List.of(
              in,
              in.withSelection(Selection.ALL.withFollowLinks(true)),
              TransferRequest.copy(TestSite.there("mine/f"), beyond))) {
        assertThat(run(request).succeeded()).as(other).isFalse();
      }
    }

    assertThat(site.root.resolve("mine/got")).doesNotExist();
    assertThat(outside.resolve("secret")).hasContent("secret");
    assertThat(site.root.resolve("theirs/secret")).hasContent("theirs/secret");
  }
}
