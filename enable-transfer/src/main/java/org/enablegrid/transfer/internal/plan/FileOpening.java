package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.stream.Fetcher;
import org.enablegrid.transfer.internal.stream.OpenFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.RemoteFile;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/** One {@link RemoteFile}, from its first connection to its close. */
public final class FileOpening {
  private final Location location;
  private final FileAccess access;
  private final Fetcher fetcher;

  /**
   * Starts to connect.
   *
   * @throws IllegalArgumentException if the location names an unknown site
   */
  public FileOpening(Workshop workshop, Location location, UnaryOperator<TransferRequest> options) {
    TransferRequest request = options.apply(TransferRequest.copy(location, location));
    this.location = location;
    this.access = new FileAccess(workshop, location, request);
    this.fetcher = new Fetcher(access.loop, location, request, (cause, delay) -> {});
    access.loop.onCrash(this::stop);
    access.loop.execute(() -> access.connect(fetcher, tuning -> {}, (host, reason) -> {}));
  }

  public CompletableFuture<Void> released() {
    return access.released();
  }

  /** Blocks until a host has described the file. */
  public RemoteFile await() throws TransferException {
    try {
      FileInfo info = fetcher.awaitOpen().withPath(LocalRoot.nameOf(location));
      return new OpenFile(fetcher, info, this::close);
    } catch (ClosedChannelException e) {
      throw new TransferException(TransferException.Code.CANCELLED, "the client was closed", e);
    } catch (IOException e) {
      close();
      throw Failures.from(e);
    }
  }

  /** Safe from any thread. */
  public void cancel() {
    access.loop.execute(() -> stop(new ClosedChannelException()));
  }

  private void close() {
    cancel();
    released().join();
  }

  private void stop(IOException why) {
    fetcher.stop(why);
    access.close(null, none -> {});
  }
}
