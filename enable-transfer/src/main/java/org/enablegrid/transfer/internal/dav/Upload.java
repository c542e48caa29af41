package org.enablegrid.transfer.internal.dav;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.HttpExchange;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.remote.foreign.Checksummer;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** PUT: cuts the body into blocks for a staged file, which gets its name once all has come. */
final class Upload implements SinkFile.Events, HttpExchange.Body {
  private static final int BLOCK_BYTES = 256 << 10;
  private static final int FILE_MODE = 0644;

  /** How ownCloud's clients, and rclone, keep a file's time. */
  private static final String TIME_HEADER = "X-OC-Mtime";

  private final Call call;
  private final boolean replaces;
  private final long announcedBytes;
  private final Instant modified;
  private final Map<InstanceDigest, String> claimed;
  private final Optional<InstanceDigest> wanted;
  private final Map<InstanceDigest, Checksummer> digests = new EnumMap<>(InstanceDigest.class);

  private @Nullable SinkFile sink;
  private @Nullable ByteBuf filling;
  private long passedBytes;
  private int wholeCrc;
  private boolean paused;

  private Upload(Call call, boolean replaces) {
    this.call = call;
    this.replaces = replaces;
    this.announcedBytes = call.exchange().bodyBytes();
    this.modified = timeOf(call.headers().get(TIME_HEADER));
    this.claimed = InstanceDigest.claimed(call.headers());
    this.wanted = InstanceDigest.wanted(call.headers());
    claimed.keySet().forEach(kind -> digests.put(kind, kind.start()));
    wanted.ifPresent(kind -> digests.put(kind, kind.start()));
  }

  static void start(Call call) throws TransferException {
    call.visit().check(call.path(), Grant.Verb.CREATE);
    if (call.headers().contains("Content-Range")) {
      throw new IllegalArgumentException("a PUT cannot write a range; send the whole file");
    }
    call.then(
        call.files().stat(call.path()),
        found -> {
          if (Validators.admit(call, found)) {
            new Upload(call, found.isPresent()).begin();
          }
        });
  }

  private static Instant timeOf(@Nullable String seconds) {
    if (seconds == null) {
      return Instant.now();
    }
    if (!seconds.matches("-?[0-9]{1,11}(\\.[0-9]{1,9})?")) {
      throw new IllegalArgumentException(TIME_HEADER + " must be in seconds since 1970");
    }
    BigDecimal time = new BigDecimal(seconds);
    return Instant.ofEpochSecond(
        time.longValue(), time.remainder(BigDecimal.ONE).movePointRight(9).longValue());
  }

  private void begin() {
    long sizeBytes = announcedBytes < 0 ? SinkFile.UNKNOWN_SIZE : announcedBytes;
    FileInfo info = FileInfo.of(call.path(), FileInfo.Kind.FILE, sizeBytes, modified, FILE_MODE);
    boolean onlyIfNew = "*".equals(call.headers().get("If-None-Match"));
    sink =
        call.files()
            .write(new Placement(info, onlyIfNew ? IfExists.FAIL : IfExists.OVERWRITE, ""), this);
    call.atEnd(this::discard);
  }

  @Override
  public void wanted(List<Range> held) {
    if (announcedBytes < 0 || announcedBytes >= Download.LONG_BODY_BYTES) {
      call.visit().widenForReceiving();
    }
    call.exchange().receive(this);
  }

  @Override
  public void piece(ByteBuf bytes) {
    while (bytes.isReadable()) {
      long leftBytes = announcedBytes < 0 ? Long.MAX_VALUE : announcedBytes - passedBytes;
      int blockBytes = (int) Math.min(BLOCK_BYTES, leftBytes);
      ByteBuf block = filling;
      if (block == null) {
        block = call.exchange().channel().alloc().directBuffer(blockBytes);
        filling = block;
      }
      block.writeBytes(bytes, Math.min(bytes.readableBytes(), blockBytes - block.readableBytes()));
      if (block.readableBytes() == blockBytes) {
        passBlock(block);
      }
    }
    MemoryBudget memory = call.visit().memory();
    if (!paused && !memory.hasRoom()) {
      paused = true;
      call.exchange().pause();
      memory.whenRoom(() -> call.loop().execute(this::resume));
    }
  }

  private void resume() {
    paused = false;
    call.exchange().resume();
  }

  private void passBlock(ByteBuf data) {
    filling = null;
    Range range = new Range(passedBytes, data.readableBytes());
    int crc = Crc32c.of(data.nioBuffer());
    digests.values().forEach(digest -> digest.update(data.nioBuffer()));
    wholeCrc = Crc32c.combine(wholeCrc, crc, range.length());
    passedBytes = range.end();
    call.visit().memory().take(range.length());
    requireNonNull(sink).write(new Block(range, crc, data, call.visit().memory()));
  }

  /** The body has ended. */
  @Override
  public void ended() {
    if (filling != null) {
      passBlock(filling);
    }
    for (Map.Entry<InstanceDigest, Checksummer> digest : digests.entrySet()) {
      InstanceDigest kind = digest.getKey();
      String hex = digest.getValue().result();
      if (!hex.equals(claimed.getOrDefault(kind, hex))) {
        call.refuse(
            400, "what came has " + kind.format(hex) + ", not the digest given; send it again");
        return;
      }
      if (wanted.equals(Optional.of(kind))) {
        call.replyHeaders().set("Digest", kind.format(hex));
      }
    }
    if (announcedBytes < 0) {
      requireNonNull(sink).endAt(passedBytes, modified);
    }
    requireNonNull(sink).commit(wholeCrc);
  }

  /** The file has ended. */
  @Override
  public void ended(FileResult.Outcome outcome) {
    if (outcome != FileResult.Outcome.COPIED) {
      call.refuse(412, call.path() + " already exists; remove it or use another name");
      return;
    }
    if (call.headers().contains(TIME_HEADER)) {
      call.replyHeaders().set(TIME_HEADER, "accepted");
    }
    call.note(passedBytes + " bytes");
    call.succeed(replaces ? 204 : 201);
  }

  /** HTTP has no way to resume a PUT, so nothing of one is kept. */
  private void discard() {
    requireNonNull(sink).close(true);
    if (filling != null) {
      filling.release();
      filling = null;
    }
  }

  @Override
  public void stored(long bytes, boolean kept) {}

  @Override
  public void lost(Range range) {
    throw new IllegalStateException("only a kept or adopted range can be lost");
  }

  @Override
  public void failed(TransferException failure) {
    call.fail(failure);
  }
}
