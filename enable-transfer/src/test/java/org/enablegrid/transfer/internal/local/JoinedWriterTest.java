package org.enablegrid.transfer.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.JoinedFile;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.Storage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two hosts on one directory: who may write, and until when. */
class JoinedWriterTest {
  private static final FileInfo FILE =
      FileInfo.of(FilePath.of("f"), FileInfo.Kind.FILE, 2 << 20, Instant.EPOCH, 0644);
  private static final Range PART = new Range(0, 4);
  private static final byte[] BYTES = {1, 2, 3, 4};
  private static final int CRC = Crc32c.of(ByteBuffer.wrap(BYTES));

  private final EmbeddedChannel loop = new EmbeddedChannel();
  private final Owners atFirstHost = new Owners();
  private final Owners atSecondHost = new Owners();
  @TempDir Path root;
  private Storage first;
  private Storage second;
  private FileWriter owner;
  private JoinedWriter guest;

  @BeforeEach
  void share() throws IOException {
    first = LocalStorage.open(root);
    second = LocalStorage.open(root);
    owner = writer(first, atFirstHost, "transfer", FILE);
    guest = new JoinedWriter(second, atSecondHost, FILE, owner.share());
    guest.open();
  }

  @AfterEach
  void close() throws IOException {
    guest.close();
    owner.close(false);
    first.close();
    second.close();
  }

  private FileWriter writer(Storage storage, Owners owners, String id, FileInfo file) {
    Disk disk =
        new Disk(
            storage,
            new Loop(loop.eventLoop()),
            new DiskPool(Runnable::run, loop::eventLoop),
            UnpooledByteBufAllocator.DEFAULT);
    return new FileWriter(
        disk, owners, new Writer(id, "a test", () -> false, path -> true), file, null);
  }

  private static Block block() {
    return new Block(PART, CRC, Unpooled.wrappedBuffer(BYTES), new MemoryBudget(() -> 0));
  }

  @Test
  void whatAGuestPlacedIsAdoptedOnceAndCanBeResumed() throws IOException {
    guest.write(List.of(block()));

    assertThat(owner.adopt(PART, CRC)).isTrue();
    assertThat(owner.adopt(new Range(2, 4), CRC)).isFalse();
    owner.close(false);
    owner = writer(second, atSecondHost, "transfer", FILE);
    assertThat(owner.findHeld()).containsExactly(PART);
    assertThat(owner.keep(PART, CRC)).isTrue();
  }

  @Test
  void nobodyJoinsWithoutTheMark() throws IOException {
    JoinedWriter guessing = new JoinedWriter(second, atSecondHost, FILE, "guess");
    assertThatThrownBy(guessing::open).hasMessageContaining("one file system");

    owner = writer(first, atFirstHost, "another", FILE);
    owner.claim();
    assertThatThrownBy(new JoinedWriter(second, atSecondHost, FILE, "")::open)
        .isInstanceOf(TransferException.class);
  }

  @Test
  void aDisplacedTransferCanNoLongerWrite() throws IOException {
    owner = writer(first, atFirstHost, "another", FILE);
    owner.claim();

    assertThatThrownBy(() -> guest.write(List.of(block()))).isInstanceOf(TransferException.class);
    assertThat(Files.readAllBytes(root.resolve(".f.egrid-part"))).containsOnly(0);
  }

  @Test
  void aHostThatWakesInMidWriteCannotHarmAnotherVersion() throws IOException {
    try (JoinedFile frozen = second.join(FILE.path())) {
      FileInfo small = FileInfo.of(FILE.path(), FILE.kind(), BYTES.length, Instant.EPOCH, 0644);
      owner = writer(first, atFirstHost, "another", small);
      owner.write(block());
      owner.commit(CRC, true);

      frozen.write(ByteBuffer.allocate(BYTES.length), 0);
    }

    assertThat(root.resolve("f")).hasBinaryContent(BYTES);
  }

  @Test
  void aTransferWaitsForItsOwnLostHostButAnotherIsRefused() {
    assertThatThrownBy(writer(second, new Owners(), "transfer", FILE)::claim)
        .isInstanceOfSatisfying(
            TransferException.class,
            failure -> assertThat(failure.code()).isEqualTo(TransferException.Code.UNREACHABLE));
    assertThatThrownBy(writer(second, new Owners(), "another", FILE)::claim)
        .isInstanceOfSatisfying(
            TransferException.class,
            failure -> assertThat(failure.code()).isEqualTo(TransferException.Code.BUSY));
  }
}
