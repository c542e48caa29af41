package org.enablegrid.transfer.internal.remote.gridftp;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.remote.foreign.RangeReader;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Ranges of a file in stream mode, each over a session and a connection that we dial. */
final class PassiveRanges implements RangeReader {
  private static final int READ_BYTES = 128 << 10;

  private final Server server;
  private final FileInfo file;

  PassiveRanges(Server server, FileInfo file) {
    this.server = server;
    this.file = file;
  }

  @Override
  public Fetch fetch(Range range, Receiver receiver) {
    int granted = server.sessions.allow(server.tuner.streams());
    if (granted < server.tuner.streams()) {
      server.tuner.crowded(granted);
    }
    RangeFetch fetch = new RangeFetch(range, receiver);
    server
        .sessions
        .submit(fetch::run)
        .whenComplete(
            (done, failure) -> {
              if (failure == null) {
                receiver.ended();
              } else {
                receiver.failed(Failures.from(failure));
              }
            });
    return fetch;
  }

  /** {@link Download} confirms a file, whichever way its bytes came. */
  @Override
  public CompletableFuture<?> confirm() {
    return CompletableFuture.completedFuture(true);
  }

  private final class RangeFetch implements Fetch {
    private final Range range;
    private final Receiver receiver;
    private final Semaphore resumed = new Semaphore(0);
    private volatile boolean cancelled;
    private @Nullable Session reading;

    RangeFetch(Range range, Receiver receiver) {
      this.range = range;
      this.receiver = receiver;
    }

    boolean run(Session session) throws IOException {
      if (cancelled) {
        return false;
      }
      session.checkMayCarryFiles();
      boolean seeks = session.features.has("ERET") || session.features.has("REST");
      if (!seeks) {
        receiver.cannotSeek();
      }
      Socket socket =
          session.beginStream(
              commands(session.features), server.tuner.bufferBytes().join(), this::refusal);
      boolean whole = false;
      try {
        whole = setReading(session) && read(socket.getInputStream(), seeks ? 0 : range.offset());
      } catch (IOException broken) {
        if (!cancelled) {
          throw broken;
        }
      } finally {
        setReading(null);
      }
      // A server that we hung up on at the range's end reports a failure, which is none.
      Reply end = session.endStream();
      if (whole || cancelled) {
        return whole;
      }
      if (end.isRefusal()) {
        throw refusal(end);
      }
      Download.checkUnchanged(file, new FileTree(session).stat(file.path()));
      throw Faults.truncated(file.path());
    }

    private List<Command> commands(Features features) throws TransferException {
      if (features.has("ERET")) {
        return List.of(Command.on("ERET P " + range.offset() + " " + range.length(), file.path()));
      }
      Command retrieve = Command.on("RETR", file.path());
      return range.offset() > 0 && features.has("REST")
          ? List.of(new Command("REST " + range.offset()), retrieve)
          : List.of(retrieve);
    }

    private TransferException refusal(Reply reply) {
      return Faults.refused("read", file.path(), reply);
    }

    /** Returns whether the whole range came. */
    private boolean read(InputStream in, long skippedBytes) throws IOException {
      in.skipNBytes(skippedBytes);
      byte[] buffer = new byte[(int) Math.min(READ_BYTES, range.length())];
      for (long left = range.length(); left > 0; ) {
        int count = in.read(buffer, 0, (int) Math.min(buffer.length, left));
        if (count < 0) {
          return false;
        }
        left -= count;
        if (!receiver.bytes(Unpooled.wrappedBuffer(buffer, 0, count))) {
          awaitResumption();
        }
      }
      return true;
    }

    private void awaitResumption() throws TransferException {
      try {
        resumed.acquire();
      } catch (InterruptedException e) {
        throw Failures.interrupted();
      }
    }

    private synchronized boolean setReading(@Nullable Session session) {
      reading = session;
      return !cancelled;
    }

    @Override
    public void resume() {
      resumed.release();
    }

    @Override
    public synchronized void cancel() {
      cancelled = true;
      resumed.release(Integer.MAX_VALUE / 2);
      if (reading != null) {
        reading.sockets.drop();
      }
    }
  }
}
