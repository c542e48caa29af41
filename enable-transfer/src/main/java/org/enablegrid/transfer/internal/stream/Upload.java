package org.enablegrid.transfer.internal.stream;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.Sink;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.engine.Backoff;
import org.enablegrid.transfer.internal.local.RateLimit;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Makes a file of a stream. What is stored is gone from memory, so an upload outlives lost
 * connections but not its session. Lives on the loop, apart from {@link #run}.
 */
public final class Upload implements Pump {
  private static final int DEFAULT_MODE = 0644;

  /**
   * Where the file goes.
   *
   * @param hostCount how many hosts the sink tries in turn
   */
  public record Target(Sink sink, FilePath path, ReadPace pace, int hostCount) {}

  private final Loop loop;
  private final ByteBufAllocator allocator;
  private final InputStream in;
  private final TransferRequest options;
  private final BiConsumer<TransferException, Duration> onRetry;
  private final RateLimit rateLimit;
  private final Backlog backlog = new Backlog();
  private final ArrayDeque<Range> lost = new ArrayDeque<>();
  private final AtomicBoolean sendPosted = new AtomicBoolean();
  private final CompletableFuture<Boolean> wanted = new CompletableFuture<>();
  private final CompletableFuture<FileResult.Outcome> ended = new CompletableFuture<>();
  private final long startNanos = System.nanoTime();
  private volatile OptionalLong sizeBytes = OptionalLong.empty();
  private @Nullable Sending sending;
  private int failures;

  public Upload(
      Loop loop,
      ByteBufAllocator allocator,
      InputStream in,
      TransferRequest options,
      BiConsumer<TransferException, Duration> onRetry) {
    this.loop = loop;
    this.allocator = allocator;
    this.in = in;
    this.options = options;
    this.onRetry = onRetry;
    this.rateLimit = new RateLimit(options.limitBytesPerSecond().orElse(0));
  }

  public void start(Target target) {
    if (!ended.isDone()) {
      sending = new Sending(target);
    }
  }

  /** Nothing is taken from the stream until the destination has agreed to the file. */
  @Override
  public FileResult.Outcome run() throws IOException {
    if (Waits.get(wanted)) {
      while (readMore()) {
        if (!sendPosted.getAndSet(true)) {
          loop.execute(this::sendNew);
        }
      }
      int wholeCrc = backlog.wholeCrc();
      loop.execute(() -> commit(wholeCrc));
    }
    return Waits.get(ended);
  }

  private boolean readMore() throws TransferException {
    try {
      return backlog.readFrom(in);
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    } catch (IOException | RuntimeException e) {
      throw new TransferException(
          TransferException.Code.STORAGE, "cannot read the input: " + Failures.describe(e), e);
    }
  }

  private void sendNew() {
    sendPosted.set(false);
    requireNonNull(sending).send();
  }

  private void commit(int wholeCrc) {
    if (!ended.isDone()) {
      SinkFile file = requireNonNull(sending).file;
      sizeBytes = OptionalLong.of(backlog.end());
      file.endAt(backlog.end(), Instant.now());
      file.commit(wholeCrc);
    }
  }

  @Override
  public void stop(TransferException why) {
    if (ended.completeExceptionally(why)) {
      wanted.completeExceptionally(why);
      backlog.close();
      if (sending != null) {
        sending.file.close(true);
      }
    }
  }

  @Override
  public OptionalLong sizeBytes() {
    return sizeBytes;
  }

  @Override
  public long movedBytes() {
    return backlog.start();
  }

  /** One handle at the destination, and the blocks that go to it. */
  private final class Sending implements SinkFile.Events {
    private final Target target;
    private final SinkFile file;
    private long sentBytes;
    private boolean paused;

    Sending(Target target) {
      this.target = target;
      FileInfo info =
          FileInfo.of(
              target.path,
              FileInfo.Kind.FILE,
              SinkFile.UNKNOWN_SIZE,
              Instant.now(),
              options.fileMode().orElse(DEFAULT_MODE));
      this.file = target.sink.write(new Placement(info, options.ifExists(), ""), this);
    }

    void send() {
      MemoryBudget memory = target.pace.memory();
      while (!paused && !ended.isDone() && (!lost.isEmpty() || sentBytes < backlog.end())) {
        long waitNanos = rateLimit.waitNanos(System.nanoTime());
        paused = waitNanos > 0 || !memory.hasRoom();
        if (waitNanos > 0) {
          loop.after(waitNanos, this::resume);
        } else if (paused) {
          memory.whenRoom(() -> loop.execute(this::resume));
        } else {
          write(nextRange(), memory);
        }
      }
    }

    private void resume() {
      paused = false;
      send();
    }

    /** Empty for a lost block that has been stored after all. */
    private Range nextRange() {
      Range again = lost.poll();
      if (again != null) {
        return again.tail(Math.max(0, backlog.start() - again.offset()));
      }
      int blockBytes = rateLimit.largestBlockBytes(target.pace.blockBytes().getAsInt());
      Range next = Range.between(sentBytes, backlog.end()).head(blockBytes);
      sentBytes = next.end();
      return next;
    }

    private void write(Range range, MemoryBudget memory) {
      if (range.length() > 0) {
        ByteBuf data = Block.allocate(allocator, (int) range.length());
        backlog.copy(range, data);
        memory.take(range.length());
        rateLimit.spend(range.length(), System.nanoTime());
        Block block = new Block(range, Crc32c.of(data.nioBuffer()), data, memory);
        file.write(block.seenFirst(loop, Kind.READ, target.path));
      }
    }

    @Override
    public void wanted(List<Range> held) {
      wanted.complete(true);
    }

    @Override
    public void stored(long bytes, boolean kept) {
      backlog.stored(Math.min(bytes, sentBytes - backlog.start()));
    }

    @Override
    public void lost(Range range) {
      if (range.end() <= sentBytes && range.length() <= Block.MAX_BYTES) {
        lost.add(range);
        send();
      }
    }

    @Override
    public void ended(FileResult.Outcome outcome) {
      backlog.stored(sentBytes);
      backlog.close();
      ended.complete(outcome);
      wanted.complete(false);
    }

    @Override
    public void failed(TransferException failure) {
      if (!Backoff.isOutage(failure)) {
        stop(failure);
      } else if (wanted.isDone()) {
        stop(
            new TransferException(
                failure.code(),
                failure.getMessage() + " (a stream cannot resume, so send it again)",
                failure));
      } else if (++failures < target.hostCount) {
        loop.execute(() -> start(target));
      } else if (Backoff.isWorthIt(failure, options, false, System.nanoTime() - startNanos)) {
        long delayNanos = Backoff.delayNanos(failures - target.hostCount);
        onRetry.accept(failure, Duration.ofNanos(delayNanos));
        loop.after(delayNanos, () -> start(target));
      } else {
        stop(failure);
      }
    }
  }
}
