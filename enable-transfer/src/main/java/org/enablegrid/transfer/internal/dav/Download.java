package org.enablegrid.transfer.internal.dav;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.local.CheckedSourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * GET and HEAD. The last bytes wait until the file is found unchanged, so a mix of two versions
 * always shows as a response that is cut short.
 */
final class Download implements SourceFile.Events {
  private static final String BINARY = "application/octet-stream";

  /** Below this, a socket's first buffer will do. */
  static final long LONG_BODY_BYTES = 256 << 10;

  private final Call call;
  private final FileInfo file;
  private final List<Range> ranges;
  private final int status;

  /** Separates the parts; null for a single range. */
  private final @Nullable String boundary;

  /** Blocks that came before their turn, by offset. They count against the visit's memory. */
  private final Map<Long, Block> early = new HashMap<>();

  private @Nullable SourceFile source;
  private int rangesAsked;
  private int rangesSent;
  private long nextOffset;
  private boolean checking;

  private Download(Call call, FileInfo file, List<Range> ranges, int status) {
    this.call = call;
    this.file = file;
    this.ranges = ranges;
    this.status = status;
    this.boundary = ranges.size() > 1 ? UUID.randomUUID().toString() : null;
  }

  static void start(Call call) throws TransferException {
    if (call.method().equals("GET")) {
      call.visit().check(call.path(), Grant.Verb.READ);
    }
    call.withEntry(file -> examine(call, file));
  }

  private static void examine(Call call, FileInfo file) {
    if (file.kind() == FileInfo.Kind.DIRECTORY) {
      call.refuse(405, file.path() + " is a directory; list it with PROPFIND");
      return;
    }
    if (file.kind() != FileInfo.Kind.FILE) {
      call.refuse(403, file.path() + " is a link or a special file, which HTTP does not serve");
      return;
    }
    call.replyHeaders()
        .set("ETag", Validators.tag(file))
        .set("Last-Modified", Validators.date(file));
    if (!Validators.admit(call, Optional.of(file))) {
      return;
    }
    InstanceDigest wanted = InstanceDigest.wanted(call.headers()).orElse(null);
    if (wanted == null) {
      selectRanges(call, file);
      return;
    }
    call.then(
        call.files().checksum(file.path(), wanted.algorithm()),
        hex -> {
          call.replyHeaders().set("Digest", wanted.format(hex));
          selectRanges(call, file);
        });
  }

  private static void selectRanges(Call call, FileInfo file) {
    boolean ranged =
        call.method().equals("GET") && Validators.allowRange(call.headers().get("If-Range"), file);
    Optional<List<Range>> asked =
        ByteRanges.parse(ranged ? call.headers().get("Range") : null, file.sizeBytes());
    if (asked.isEmpty()) {
      new Download(call, file, List.of(new Range(0, file.sizeBytes())), 200).begin();
    } else if (asked.get().isEmpty()) {
      call.refuse(
          416,
          file.path() + " has " + file.sizeBytes() + " bytes; ask for a range within them",
          new DefaultHttpHeaders().set("Content-Range", "bytes */" + file.sizeBytes()));
    } else {
      new Download(call, file, asked.get(), 206).begin();
    }
  }

  private void begin() {
    long bodyBytes = closing().length();
    for (Range range : ranges) {
      bodyBytes += opening(range).length() + range.length();
    }
    call.replyHeaders()
        .set("Accept-Ranges", "bytes")
        .set("Content-Length", bodyBytes)
        .set(
            "Content-Type",
            boundary == null ? BINARY : "multipart/byteranges; boundary=" + boundary)
        .set("X-Content-Type-Options", "nosniff");
    if (status == 206 && boundary == null) {
      call.replyHeaders()
          .set("Content-Range", ByteRanges.contentRange(ranges.get(0), file.sizeBytes()));
    }
    if (bodyBytes == 0 || call.method().equals("HEAD")) {
      call.respond(status);
      call.exchange().end();
      return;
    }
    if (bodyBytes >= LONG_BODY_BYTES) {
      call.visit().widenForSending();
    }
    source = call.files().read(file, this);
    call.atEnd(this::close);
    nextOffset = ranges.get(0).offset();
    askForRanges();
  }

  /** The source reads the lowest offset first, so it gets only ranges that ascend. */
  private void askForRanges() {
    do {
      requireNonNull(source).read(ranges.get(rangesAsked++));
    } while (rangesAsked < ranges.size()
        && ranges.get(rangesAsked).offset() >= ranges.get(rangesAsked - 1).end());
  }

  @Override
  public void block(Block block) {
    early.put(block.range().offset(), block);
    while (!checking && early.containsKey(nextOffset)) {
      Block next = requireNonNull(early.get(nextOffset));
      if (rangesSent == ranges.size() - 1 && next.range().end() == ranges.get(rangesSent).end()) {
        checking = true;
        call.then(call.files().stat(file.path()), this::finish);
      } else {
        sendNext();
      }
    }
  }

  private void sendNext() {
    Block block = requireNonNull(early.remove(nextOffset));
    Range range = ranges.get(rangesSent);
    if (!call.exchange().isResponding()) {
      // Only now, so that a file which cannot be opened still gets its own status.
      call.respond(status);
    }
    if (nextOffset == range.offset()) {
      write(opening(range));
    }
    call.exchange()
        .write(((ByteBuf) block.data()).retainedDuplicate())
        .addListener(written -> block.release());
    nextOffset = block.range().end();
    if (nextOffset == range.end() && ++rangesSent < ranges.size()) {
      nextOffset = ranges.get(rangesSent).offset();
      if (rangesSent == rangesAsked) {
        askForRanges();
      }
    }
  }

  private void finish(Optional<FileInfo> now) throws TransferException {
    Optional<TransferException> change = CheckedSourceFile.change(file, now);
    if (change.isPresent()) {
      throw change.get();
    }
    sendNext();
    write(closing());
    call.exchange().end();
  }

  private void write(String text) {
    if (!text.isEmpty()) {
      call.exchange().write(Unpooled.copiedBuffer(text, US_ASCII));
    }
  }

  private String opening(Range range) {
    return boundary == null
        ? ""
        : String.join(
            "\r\n",
            "",
            "--" + boundary,
            "Content-Type: " + BINARY,
            "Content-Range: " + ByteRanges.contentRange(range, file.sizeBytes()),
            "\r\n");
  }

  private String closing() {
    return boundary == null ? "" : "\r\n--" + boundary + "--\r\n";
  }

  private void close() {
    requireNonNull(source).close();
    early.values().forEach(Block::release);
    early.clear();
  }

  @Override
  public void digested(Range range, int crc) {}

  @Override
  public void sealed(int wholeCrc) {}

  @Override
  public void failed(TransferException failure) {
    call.fail(failure);
  }
}
