package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** One file that a server sends straight to another, which listens (GFD.20, 3.2). */
final class ThirdParty {
  /** Busy servers take seconds to authenticate their data connections. */
  private static final long LOGIN_NANOS = 8_000_000_000L;

  private final Server receiver;
  private final Session to;
  private final FileInfo file;
  private final Parts.Part part;
  private final Outbox.Progress progress;
  private final Watch watch;
  private boolean begun;

  /**
   * @param file at the source
   */
  ThirdParty(
      Server receiver,
      Session to,
      FileInfo file,
      Parts.Part part,
      Outbox.Progress progress,
      Watch watch) {
    this.receiver = receiver;
    this.to = to;
    this.file = file;
    this.part = part;
    this.progress = progress;
    this.watch = watch;
  }

  /** Returns false if the two servers' checksums differ. */
  boolean run(Session from) throws IOException {
    watch.look();
    from.checkMayCarryFiles();
    try {
      order(from);
      follow(from);
    } catch (IOException | RuntimeException e) {
      from.close();
      to.close();
      throw e;
    }
    CompletableFuture<String> ofCopy = to.sockets.start(() -> new FileTree(to).adler32(part.path));
    FileTree source = new FileTree(from);
    String original = source.adler32(file.path());
    String copy = DataSockets.await(ofCopy);
    Download.checkUnchanged(file, source.stat(file.path()));
    return original.isEmpty() || copy.isEmpty() || original.equals(copy);
  }

  private void order(Session from) throws IOException {
    StreamPlan plan = receiver.planBetween(from.rttNanos + to.rttNanos, file.sizeBytes());
    List<InetSocketAddress> stripes = to.listen(true, plan.bufferBytes());
    if (stripes.get(0).getAddress().isLoopbackAddress()
        && !from.control.serverAddress().isLoopbackAddress()) {
      throw apart("the destination has only a loopback address");
    }
    List<Command> setUp = from.prepare(true, plan.bufferBytes());
    setUp.add(plan.parallelism());
    setUp.add(DataAddresses.announce(stripes));
    if (!part.held.isEmpty()) {
      setUp.add(RangeSet.restart(part.held.ranges()));
    }
    from.control.send(setUp);
    try {
      from.expect(setUp);
    } catch (TransferException refused) {
      throw apart(refused.getMessage());
    }
    progress.passed(part.held.bytes(), true);
    Command retrieve = Command.on("RETR", file.path());
    List<Command> store = Store.commands(part);
    to.control.send(store);
    to.expect(store.subList(0, store.size() - 1));
    from.control.send(List.of(retrieve));
  }

  private void follow(Session from) throws IOException {
    long dialByNanos =
        System.nanoTime() + LOGIN_NANOS + 2 * BlockReceiver.dialNanos(from.rttNanos + to.rttNanos);
    Headway headway = new Headway(part.held.bytes(), System.nanoTime());
    boolean sent = false;
    boolean stored = false;
    while (!sent || !stored) {
      watch.look();
      if (!begun && System.nanoTime() - dialByNanos > 0) {
        throw apart("no connection came about");
      }
      if (headway.hasStalled(System.nanoTime())) {
        throw apart("nothing arrived for " + Headway.STALL_SECONDS + " s");
      }
      sent =
          sent
              || hasEnded(from.control.poll(stored ? Session.POLL_MILLIS : 1), "read", file.path());
      stored =
          stored
              || hasEnded(
                  noted(to.control.poll(Session.POLL_MILLIS), headway),
                  "write in",
                  part.path.parent());
    }
    progress.passed(Math.max(0, file.sizeBytes() - part.held.bytes()), false);
  }

  /** Restart markers are also the only measure of progress that counts bytes on the disk. */
  private @Nullable Reply noted(@Nullable Reply reply, Headway headway) throws TransferException {
    if (reply != null && reply.code() == RangeSet.MARKER) {
      long beforeBytes = part.held.bytes();
      part.held.addMarker(reply);
      progress.passed(part.held.bytes() - beforeBytes, false);
    }
    if (reply != null) {
      headway.heard(reply, part.held.bytes(), System.nanoTime());
    }
    // A server says that it begins once it has a connection.
    begun |= reply != null && !reply.isRefusal();
    return reply;
  }

  private boolean hasEnded(@Nullable Reply reply, String action, FilePath path)
      throws TransferException {
    if (reply != null && reply.isRefusal()) {
      TransferException failure = Faults.refused(action, path, reply);
      throw begun || Faults.concernsOneName(failure) ? failure : apart(reply.toString());
    }
    return reply != null && !reply.isPreliminary();
  }

  /** The engine tries again, and the data then passes through this host. */
  private TransferException apart(String why) {
    receiver.wasNotDialledByServer();
    return new TransferException(
        TransferException.Code.UNREACHABLE,
        "the source cannot send straight to "
            + receiver.remote
            + " ("
            + why
            + "); copying through this host");
  }
}
