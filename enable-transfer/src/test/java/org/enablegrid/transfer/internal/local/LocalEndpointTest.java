package org.enablegrid.transfer.internal.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.journal.Journal;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.Storage;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sink, with its disk tasks and its loop both on the test's thread. */
class LocalEndpointTest implements SinkFile.Events {
  private static final Range PART = new Range(0, 1000);
  private static final int PART_CRC = Crc32c.of(ByteBuffer.allocate(1000));

  private final EmbeddedChannel loop = new EmbeddedChannel();
  private final AtomicBoolean connected = new AtomicBoolean(true);
  private final List<Object> heard = new ArrayList<>();
  @TempDir Path root;
  private Storage storage;
  private LocalEndpoint endpoint;

  @BeforeEach
  void open() throws IOException {
    storage = LocalStorage.open(root);
    DiskPool pool = new DiskPool(Runnable::run, loop::eventLoop);
    endpoint =
        new LocalEndpoint(
            new Disk(storage, new Loop(loop.eventLoop()), pool, UnpooledByteBufAllocator.DEFAULT),
            ReadPace.local(0),
            new Owners(),
            new Writer("id", "a test", connected::get, path -> true));
  }

  @AfterEach
  void close() throws IOException {
    storage.close();
  }

  private SinkFile begin(String path, FileInfo.Kind kind, long sizeBytes) {
    heard.clear();
    FileInfo info = FileInfo.of(FilePath.of(path), kind, sizeBytes, Instant.EPOCH, 0755);
    SinkFile file = endpoint.write(new Placement(info, IfExists.REPLACE, ""), this);
    loop.runPendingTasks();
    return file;
  }

  private SinkFile beginLargeFile() {
    return begin("new/large", FileInfo.Kind.FILE, 2 * Journal.LARGEST_UNJOURNALLED_BYTES);
  }

  private SinkFile writePartInANewDirectory() {
    begin("new", FileInfo.Kind.DIRECTORY, 0);
    SinkFile file = beginLargeFile();
    file.write(
        new Block(
            PART, PART_CRC, Unpooled.wrappedBuffer(new byte[1000]), new MemoryBudget(() -> 0)));
    loop.runPendingTasks();
    return file;
  }

  @Test
  void aFileResumesAfterAnOutageEvenInADirectoryThatItsTransferMade() {
    writePartInANewDirectory().close(false);

    beginLargeFile().keep(PART, PART_CRC);
    loop.runPendingTasks();

    assertThat(heard).containsExactly(List.of(PART), "kept 1000");
  }

  @Test
  void aRelaySaysAtOnceThatAFileWhichHasFailedThereIsNotComing() throws IOException {
    Files.createDirectory(root.resolve("blocked"));
    begin("blocked", FileInfo.Kind.FILE, 2 * Journal.LARGEST_UNJOURNALLED_BYTES);
    heard.clear();
    FileInfo info =
        FileInfo.of(FilePath.of("blocked"), FileInfo.Kind.FILE, 1000, Instant.EPOCH, 0644);

    endpoint.readArriving(info, new FailureOnly(heard::add)).read(PART);
    loop.runPendingTasks();

    assertThat(heard).singleElement().asString().contains("nor on its way");
  }

  private record FailureOnly(Consumer<TransferException> told) implements SourceFile.Events {
    @Override
    public void block(Block block) {
      block.release();
    }

    @Override
    public void digested(Range range, int crc) {}

    @Override
    public void sealed(int wholeCrc) {}

    @Override
    public void failed(TransferException failure) {
      told.accept(failure);
    }
  }

  @Test
  void onlyWhatWasOfferedCanBeKept() throws IOException {
    writePartInANewDirectory().close(false);
    Files.delete(root.resolve("new/.large.egrid-journal"));

    beginLargeFile().keep(PART, PART_CRC);
    loop.runPendingTasks();

    assertThat(heard).containsExactly(List.of(), PART);
  }

  @Test
  void aTreeCanBeRemovedAsSoonAsItsWriterIsDisconnected() {
    writePartInANewDirectory();
    CompletableFuture<Void> whileConnected = endpoint.delete(FilePath.of("new"), true);
    connected.set(false);
    CompletableFuture<Void> afterwards = endpoint.delete(FilePath.of("new"), true);
    loop.runPendingTasks();

    assertThat(whileConnected).isCompletedExceptionally();
    assertThat(afterwards).isCompleted();
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aDirectoryThatAnEarlierCopyLeftReadOnlyIsOpenedForWriting() throws IOException {
    Path old = Files.createDirectory(root.resolve("old"));
    Files.setPosixFilePermissions(old, PosixFilePermissions.fromString("r-xr-xr-x"));

    begin("old", FileInfo.Kind.DIRECTORY, 0);

    assertThat(Trees.mode(old)).isEqualTo("755");
  }

  @Override
  public void wanted(List<Range> held) {
    heard.add(held);
  }

  @Override
  public void stored(long bytes, boolean kept) {
    heard.add((kept ? "kept " : "wrote ") + bytes);
  }

  @Override
  public void lost(Range range) {
    heard.add(range);
  }

  @Override
  public void ended(FileResult.Outcome outcome) {
    heard.add(outcome);
  }

  @Override
  public void failed(TransferException failure) {
    heard.add(failure);
  }
}
