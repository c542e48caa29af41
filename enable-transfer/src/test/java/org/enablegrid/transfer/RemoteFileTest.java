package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.enablegrid.transfer.model.ByteRange;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.RemoteFile;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteFileTest {
  private static final int SIZE_BYTES = 6_000_001;

  @TempDir Path directory;
  private TestSite site;
  private byte[] content;

  @BeforeEach
  void start() throws IOException {
    site = new TestSite(directory);
    content = Files.readAllBytes(Trees.write(site.root.resolve("f"), SIZE_BYTES));
  }

  @AfterEach
  void stop() throws Exception {
    site.close();
  }

  private static List<ByteRange> scattered(int count, int mostBytes) {
    SplittableRandom random = new SplittableRandom(count);
    return Stream.generate(
            () -> new ByteRange(random.nextInt(SIZE_BYTES - mostBytes), random.nextInt(mostBytes)))
        .limit(count)
        .toList();
  }

  private void assertRight(RemoteFile.Ranges ranges, List<ByteRange> asked) throws IOException {
    Set<Integer> seen = new HashSet<>();
    for (var next = ranges.next(); next.isPresent(); next = ranges.next()) {
      ByteRange range = asked.get(next.get().index());
      assertThat(next.get().bytes())
          .isEqualTo(ByteBuffer.wrap(content, (int) range.offset(), range.lengthBytes()));
      assertThat(seen.add(next.get().index())).isTrue();
    }
    assertThat(seen).hasSameSizeAs(asked);
  }

  private void assertReads(RemoteFile file, int offset, int length) throws IOException {
    ByteBuffer into = ByteBuffer.allocate(length);
    int expected = Math.min(length, SIZE_BYTES - offset);
    assertThat(file.position(offset).read(into)).isEqualTo(expected);
    assertThat(into.flip()).isEqualTo(ByteBuffer.wrap(content, offset, expected));
  }

  private static void assertFails(
      ThrowableAssert.ThrowingCallable call, TransferException.Code code) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(TransferException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  private Location location(boolean local) {
    return local ? Location.of(site.root.resolve("f")) : TestSite.there("f");
  }

  private TransferClient striped(int... ports) throws IOException {
    String token = site.token();
    List<String> hosts = Arrays.stream(ports).mapToObj(port -> "127.0.0.1:" + port).toList();
    return TransferClient.builder().site(Site.of("site", hosts, () -> token)).build();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsAsAChannelAndByLists(boolean local) throws IOException {
    try (RemoteFile file = site.client().open(location(local))) {
      assertThat(Arrays.equals(Channels.newInputStream(file).readAllBytes(), content)).isTrue();
      for (ByteRange range : scattered(20, 200_000)) {
        assertReads(file, (int) range.offset(), range.lengthBytes());
      }
      assertReads(file, SIZE_BYTES - 3, 10);
      assertThat(file.position(SIZE_BYTES + 5).read(ByteBuffer.allocate(1))).isEqualTo(-1);

      // More than a list may hold at once, with overlaps, an empty range and the whole file.
      List<ByteRange> asked = new ArrayList<>(scattered(300, 70_000));
      asked.add(new ByteRange(SIZE_BYTES, 0));
      asked.addAll(Collections.nCopies(11, new ByteRange(0, SIZE_BYTES)));
      assertRight(file.fetch(asked), asked);
      assertThat(file.fetch(List.of()).next()).isEmpty();
      assertThatThrownBy(() -> file.fetch(List.of(new ByteRange(SIZE_BYTES, 1))))
          .hasMessageContaining("has 6000001 bytes");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void neverGivesBytesOfAnotherVersion(boolean local) throws IOException {
    try (RemoteFile file = site.client().open(location(local))) {
      assertReads(file, 0, 100);
      Files.write(site.root.resolve("f"), new byte[SIZE_BYTES], StandardOpenOption.WRITE);

      assertFails(
          () -> file.position(3_000_000).read(ByteBuffer.allocate(9)),
          TransferException.Code.SOURCE_CHANGED);
      assertThat(file.position()).isEqualTo(3_000_000);
      assertFails(
          file.fetch(List.of(new ByteRange(5, 5)))::next, TransferException.Code.SOURCE_CHANGED);
    }
  }

  @Test
  void aNewerListCancelsWhatIsOutstanding() throws IOException {
    try (FaultyProxy proxy =
            new FaultyProxy(site.port(), (number, offset, length) -> FaultyProxy.Fate.PASS);
        RemoteFile file = site.client(proxy.port(), site.token()).open(location(false))) {
      RemoteFile.Ranges old = file.fetch(Collections.nCopies(1000, new ByteRange(0, 1 << 20)));
      List<ByteRange> newer = scattered(10, 1000);
      assertRight(file.fetchInstead(newer), newer);

      assertFails(
          () -> {
            while (old.next().isPresent()) {
              assertThat(file.isOpen()).isTrue();
            }
          },
          TransferException.Code.CANCELLED);
      assertThat(proxy.forwardedBytes()).isLessThan(100 << 20);
    }
  }

  @Test
  void outlivesARestartOfTheServer() throws IOException {
    try (RemoteFile file = site.client().open(location(false))) {
      assertReads(file, 0, 100);
      site.stop();
      List<ByteRange> asked = scattered(50, 70_000);
      RemoteFile.Ranges ranges = file.fetch(asked);
      site.start();
      assertRight(ranges, asked);
    }
  }

  @Test
  void sharesAmongStripesAndGoesOnWhenOneFallsSilent() throws IOException {
    AtomicBoolean silent = new AtomicBoolean();
    List<ByteRange> asked = scattered(100, 100_000);
    try (FaultyProxy good =
            new FaultyProxy(site.port(), (number, offset, length) -> FaultyProxy.Fate.PASS);
        FaultyProxy bad =
            new FaultyProxy(
                site.port(),
                (number, offset, length) ->
                    silent.get() ? FaultyProxy.Fate.STALL : FaultyProxy.Fate.PASS);
        TransferClient client = striped(bad.port(), good.port());
        RemoteFile file = client.open(location(false))) {
      for (int round = 0;
          Math.min(good.forwardedBytes(), bad.forwardedBytes()) < 1_000_000;
          round++) {
        assertThat(round).as("lists before both hosts have served").isLessThan(500);
        assertRight(file.fetch(asked), asked);
      }
      silent.set(true);
      assertRight(file.fetch(asked), asked);
      bad.close();
      assertRight(file.fetch(asked), asked);
    }
  }

  @Test
  void closingTheClientEndsAWait() throws IOException {
    TransferClient client = site.client();
    RemoteFile file = client.open(location(false));
    site.stop();
    RemoteFile.Ranges ranges = file.fetch(scattered(3, 1000));
    client.close();

    assertThatThrownBy(ranges::next).isInstanceOf(ClosedChannelException.class);
    assertThat(file.isOpen()).isFalse();
    file.close();
  }

  @Test
  void opensOnlyRegularFilesAtSitesThatAnswer() throws IOException {
    TransferClient client = site.client();
    assertFails(() -> client.open(TestSite.there("none")), TransferException.Code.NOT_FOUND);
    assertFails(() -> client.open(site.here("no/ne")), TransferException.Code.NOT_FOUND);
    assertFails(() -> client.open(TestSite.there("")), TransferException.Code.INVALID);
    site.stop();
    assertFails(() -> client.open(location(false)), TransferException.Code.UNREACHABLE);
  }
}
