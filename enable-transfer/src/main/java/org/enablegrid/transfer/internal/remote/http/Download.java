package org.enablegrid.transfer.internal.remote.http;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.netty.buffer.ByteBuf;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.remote.foreign.PieceSums;
import org.enablegrid.transfer.internal.remote.foreign.RangeReader;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Gets ranges of one version of a file. Every reply must show the same validators. */
final class Download implements RangeReader {
  /** A server reads so small a file in one go, so its reply cannot mix two versions. */
  private static final long READ_AT_ONCE_BYTES = 32 << 10;

  private static final int MOST_CUTS_AT_ONE_PLACE = 3;

  private final HttpSession session;
  private final Catalogue catalogue;
  private final Digests digests;
  private final FileInfo file;
  private final Map<String, String> validatorsByOrigin = new ConcurrentHashMap<>();
  private final Map<Long, Integer> cutsByOffset = new ConcurrentHashMap<>();
  private final PieceSums sums = new PieceSums();
  private @Nullable CompletableFuture<Optional<String>> serversAdler32;
  private boolean whole;
  private int fetches;

  Download(HttpSession session, Catalogue catalogue, Digests digests, FileInfo file) {
    this.session = session;
    this.catalogue = catalogue;
    this.digests = digests;
    this.file = file;
  }

  @Override
  public void readsWhole() {
    whole = true;
  }

  @Override
  public Fetch fetch(Range range, Receiver receiver) {
    Request request = new Request("GET", file.path());
    if (range.length() < file.sizeBytes()) {
      request.with("Range", "bytes=" + range.offset() + "-" + (range.end() - 1));
    }
    Transmission transmission = new Transmission(range, receiver);
    Call call = session.call(request, transmission);
    if (fetches++ == 0 && whole) {
      serversAdler32 =
          digests
              .ask(file.path(), ChecksumAlgorithm.ADLER32)
              .exceptionally(unanswered -> Optional.empty());
    }
    return call;
  }

  @Override
  public void inspect(Block block) {
    if (serversAdler32 != null && (!serversAdler32.isDone() || serversAdler32.join().isPresent())) {
      sums.add(block);
    }
  }

  @Override
  public CompletableFuture<?> confirm() {
    CompletableFuture<?> unchanged =
        fetches == 1 && file.sizeBytes() <= READ_AT_ONCE_BYTES
            ? completedFuture(null)
            : catalogue
                .stat(file.path())
                .thenCompose(
                    now ->
                        now.filter(this::isSame).isPresent()
                            ? completedFuture(null)
                            : failedFuture(changed()));
    CompletableFuture<Optional<String>> theirs = serversAdler32;
    if (theirs == null || sums.coveredBytes() != file.sizeBytes()) {
      return unchanged.thenRun(() -> digests.leaveUncompared(file, theirs));
    }
    String ours = sums.adler32();
    return unchanged
        .thenCompose(same -> theirs)
        .thenAccept(sum -> digests.compare(location(), sum, ours));
  }

  private boolean isSame(FileInfo now) {
    // The time after a redirect may be any mirror's.
    boolean named =
        validatorsByOrigin.isEmpty() || validatorsByOrigin.containsKey(session.server.origin());
    return now.sizeBytes() == file.sizeBytes()
        && now.version() == file.version()
        && (now.modified().equals(file.modified()) || (!named && !catalogue.listsEverything()));
  }

  private Location location() {
    return session.remote.locate(file.path());
  }

  private TransferException changed() {
    return Failures.changed(location());
  }

  private void checkVersion(Reply reply, long totalBytes) throws TransferException {
    String validators = Reply.version(reply.header("ETag")) + " " + reply.header("Last-Modified");
    boolean otherTime =
        session.isNamedOrigin(reply.from())
            && catalogue.hasTime(file)
            && reply.modified().filter(time -> !time.equals(file.modified())).isPresent();
    if (otherTime
        || (totalBytes >= 0 && totalBytes != file.sizeBytes())
        || !validators.equals(
            validatorsByOrigin.computeIfAbsent(reply.from().origin(), first -> validators))) {
      throw changed();
    }
  }

  /** One reply. Runs on its connection's thread. */
  private final class Transmission implements Call.Handler {
    private final Range range;
    private final Receiver receiver;
    private long position = -1;
    private boolean delivered;

    Transmission(Range range, Receiver receiver) {
      this.range = range;
      this.receiver = receiver;
    }

    @Override
    public boolean head(Reply reply) throws TransferException {
      if (reply.isAbsent() || reply.status() == Reply.NO_SUCH_RANGE) {
        throw changed();
      } else if (reply.status() == Reply.PARTIAL) {
        Reply.Part part =
            reply
                .part()
                .filter(given -> given.offset() <= range.offset() && given.end() > range.offset())
                .orElseThrow(
                    () ->
                        new TransferException(
                            TransferException.Code.STORAGE,
                            location()
                                + ": the server sent another range than was asked for; tell its operator"));
        checkVersion(reply, part.totalBytes());
        position = part.offset();
      } else if (reply.status() == Reply.OK) {
        checkVersion(reply, reply.contentBytes());
        position = 0;
        if (range.length() < file.sizeBytes()) {
          receiver.cannotSeek();
        }
      } else {
        throw session.refusal(reply);
      }
      return true;
    }

    @Override
    public boolean content(ByteBuf bytes) throws TransferException {
      long start = position;
      position += bytes.readableBytes();
      if (position > file.sizeBytes()) {
        throw changed();
      }
      if (delivered || position <= range.offset()) {
        return true;
      }
      boolean more = receiver.bytes(bytes.skipBytes((int) Math.max(0, range.offset() - start)));
      if (position > range.end()) {
        delivered = true;
        receiver.ended();
        throw new TransferException(TransferException.Code.CANCELLED, "the rest is not wanted");
      }
      return more;
    }

    @Override
    public void ended() {
      if (position < range.end()) {
        cut();
      } else {
        receiver.ended();
      }
    }

    @Override
    public void failed(TransferException failure) {
      if (delivered) {
        return;
      }
      if (position >= 0 && failure.code() == TransferException.Code.UNREACHABLE) {
        cut();
      } else {
        receiver.failed(failure);
      }
    }

    /** A network cuts a reply anywhere. A damaged file ends at the same byte each time. */
    private void cut() {
      boolean lasting = cutsByOffset.merge(position, 1, Integer::sum) >= MOST_CUTS_AT_ONE_PLACE;
      receiver.failed(
          new TransferException(
              lasting ? TransferException.Code.STORAGE : TransferException.Code.UNREACHABLE,
              location()
                  + ": the server's reply is truncated at byte "
                  + position
                  + " of "
                  + file.sizeBytes()
                  + (lasting ? ", each time; tell its operator" : "; try again")));
    }
  }
}
