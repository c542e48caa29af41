package org.enablegrid.transfer.internal.local;

import java.util.ArrayDeque;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.FileVersions;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.Source;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;

/**
 * A source file whose blocks can be trusted before its seal. After a read of {@link #CHECK_BLOCKS},
 * each block and digest is held until the file has been found unchanged since it was read. Blocks
 * that come during one check share the next.
 */
public final class CheckedSourceFile implements SourceFile, SourceFile.Events {
  /** Asked for first by a reader that uses blocks as they come. */
  public static final Range CHECK_BLOCKS = new Range(0, 0);

  private record Held(Runnable pass, Runnable discard) {}

  private final Source source;
  private final Loop loop;
  private final FileInfo info;
  private final SourceFile.Events events;
  private final SourceFile file;
  private final ArrayDeque<Held> held = new ArrayDeque<>(0);
  private boolean checksBlocks;
  private boolean checking;
  private boolean closed;

  public CheckedSourceFile(Source source, Loop loop, FileInfo info, SourceFile.Events events) {
    this.source = source;
    this.loop = loop;
    this.info = info;
    this.events = events;
    this.file = source.read(info, this);
  }

  public static boolean asksForChecks(Range range) {
    return range.end() == 0;
  }

  /** Why what a path holds now cannot stand for {@code info}; empty if it is that version. */
  public static Optional<TransferException> change(FileInfo info, Optional<FileInfo> now) {
    return now.isPresent() && FileVersions.isUnchanged(info, now.get())
        ? Optional.empty()
        : Optional.of(Failures.changed(info.path()));
  }

  @Override
  public void read(Range range) {
    checksBlocks |= asksForChecks(range);
    file.read(range);
  }

  @Override
  public void digest(Range range) {
    file.digest(range);
  }

  @Override
  public void close() {
    closed = true;
    file.close();
    held.forEach(each -> each.discard.run());
    held.clear();
  }

  @Override
  public void block(Block block) {
    if (checksBlocks) {
      held.add(new Held(() -> events.block(block), block::release));
      check();
    } else {
      events.block(block);
    }
  }

  private void check() {
    if (checking || held.isEmpty()) {
      return;
    }
    checking = true;
    int count = held.size();
    loop.when(
        source.stat(info.path()),
        now -> change(info, now).ifPresentOrElse(this::failed, () -> pass(count)),
        this::failed);
  }

  private void pass(int count) {
    for (int i = 0; i < count && !closed; i++) {
      held.remove().pass.run();
    }
    checking = false;
    check();
  }

  @Override
  public void digested(Range range, int crc) {
    if (checksBlocks) {
      held.add(new Held(() -> events.digested(range, crc), () -> {}));
      check();
    } else {
      events.digested(range, crc);
    }
  }

  @Override
  public void sealed(int wholeCrc) {
    events.sealed(wholeCrc);
  }

  @Override
  public void failed(TransferException failure) {
    if (!closed) {
      close();
      events.failed(failure);
    }
  }
}
