package org.enablegrid.transfer.internal.remote.gridftp;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.jspecify.annotations.Nullable;

/** One retrieval in extended block mode: some ranges of a file, which it turns into blocks. */
final class BlockFetch {
  enum Outcome {
    /** The server says that it sent all, and the file is unchanged. */
    DONE,
    /** What is missing must be asked for anew, as the server or the plan has changed. */
    AGAIN
  }

  /** Up to this size, a checksum takes a server less time than a second login takes us. */
  static final long SMALL_FILE_BYTES = 16 << 20;

  private static final class WidenedException extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final Server server;
  private final FileInfo file;
  private final RangeSet wanted;
  private final Consumer<Block> onBlock;
  private final AtomicLong movedBytes = new AtomicLong();
  private volatile boolean cancelled;
  private volatile @Nullable String checksum;

  /**
   * @param onBlock called on the loop
   */
  BlockFetch(Server server, FileInfo file, RangeSet wanted, Consumer<Block> onBlock) {
    this.server = server;
    this.file = file;
    this.wanted = wanted;
    this.onBlock = onBlock;
  }

  Outcome run(Session session) throws IOException {
    if (cancelled || !server.sendsBlocks()) {
      return Outcome.AGAIN;
    }
    session.checkMayCarryFiles();
    try {
      fetch(session);
      return Outcome.DONE;
    } catch (BlockReceiver.NotDialledException e) {
      server.didNotDialUs();
      return Outcome.AGAIN;
    } catch (WidenedException e) {
      return Outcome.AGAIN;
    }
  }

  private void fetch(Session session) throws IOException {
    FileTree tree = new FileTree(session);
    List<Range> held = new Range(0, file.sizeBytes()).without(wanted.ranges());
    boolean sums =
        held.isEmpty()
            && file.sizeBytes() <= SMALL_FILE_BYTES
            && session.features.hasChecksum(ChecksumAlgorithm.ADLER32);
    List<Command> after = new ArrayList<>();
    if (sums) {
      after.add(FileTree.checksumCommand(file.path(), ChecksumAlgorithm.ADLER32));
    }
    after.addAll(tree.statCommands(file.path()));
    long wantedBytes = wanted.bytes();
    StreamPlan plan = server.plan(wantedBytes);
    WindowGauge gauge = new WindowGauge(session.rttNanos, plan.streams());
    Watch watch =
        () -> {
          if (cancelled) {
            throw Faults.cancelled();
          }
          if (server.widens(gauge, movedBytes.get(), wantedBytes - movedBytes.get())) {
            throw new WidenedException();
          }
        };
    BlockReceiver.of(session, plan).receive(file.path(), held, after, this::take, watch);
    checksum = sums ? tree.readAdler32() : null;
    Download.checkUnchanged(file, tree.readStat(file.path()));
  }

  private void take(Range range, byte[] bytes) throws IOException {
    if (range.end() > file.sizeBytes()) {
      throw Faults.changed(file.path());
    }
    int length = (int) range.length();
    server.admit(length);
    ByteBuf data =
        Block.allocate(server.remote.network().allocator(), length).writeBytes(bytes, 0, length);
    Block block =
        new Block(range, Crc32c.of(data.nioBuffer()), data, server.remote.pace().memory());
    movedBytes.addAndGet(length);
    server.moved(length);
    server.loop.execute(() -> onBlock.accept(block));
  }

  /** The file's Adler-32 by {@link FileTree#readAdler32}; null if it was not asked for. */
  @Nullable String checksum() {
    return checksum;
  }

  void cancel() {
    cancelled = true;
  }
}
