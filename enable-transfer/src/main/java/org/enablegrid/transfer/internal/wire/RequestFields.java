package org.enablegrid.transfer.internal.wire;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * A request whose locations all lie at sites, as fields. What is unset is 0, and a value is one
 * more.
 */
final class RequestFields {
  private static final List<TransferRequest.Operation> OPERATIONS =
      List.of(TransferRequest.Operation.COPY, TransferRequest.Operation.SYNC);
  private static final List<TransferRequest.Deletion> DELETIONS =
      List.of(
          TransferRequest.Deletion.NONE,
          TransferRequest.Deletion.GUARDED,
          TransferRequest.Deletion.FORCED);
  private static final Duration FOREVER = Duration.ofDays(36_500);

  private RequestFields() {}

  static FrameWriter writeEnds(FrameWriter frame, TransferRequest request) {
    frame.choice(OPERATIONS, request.operation()).list(request.sources(), OrderFields::location);
    return OrderFields.location(frame, request.destination());
  }

  static FrameWriter write(FrameWriter frame, TransferRequest request) {
    writeEnds(frame, request)
        .flag(request.recursive())
        .flag(request.encrypted())
        .choice(Choices.IF_EXISTS, request.ifExists())
        .choice(DELETIONS, request.deletion())
        .flag(request.byChecksum())
        .flag(request.digests())
        .flag(request.removeSource())
        .number(request.streams().orElse(-1) + 1L)
        .number(request.bufferBytes().orElse(-1) + 1L)
        .number(request.fileMode().orElse(-1) + 1L)
        .number(request.directoryMode().orElse(-1) + 1L)
        .number(request.limitBytesPerSecond().orElse(0))
        .number(request.deadline().map(RequestFields::nanos).orElse(-1L) + 1)
        .number(request.retryFor().map(RequestFields::nanos).orElse(-1L) + 1);
    return write(frame, request.selection());
  }

  static TransferRequest read(FrameReader frame) {
    TransferRequest request =
        readEnds(frame)
            .withRecursive(frame.flag())
            .withEncryption(frame.flag())
            .withIfExists(frame.choice(Choices.IF_EXISTS))
            .withDeletion(frame.choice(DELETIONS))
            .withByChecksum(frame.flag())
            .withDigests(frame.flag())
            .withRemoveSource(frame.flag());
    request = ifSet(frame, request, (r, value) -> r.withStreams(value.intValue()));
    request = ifSet(frame, request, (r, value) -> r.withBufferBytes(value.intValue()));
    request = ifSet(frame, request, (r, value) -> r.withFileMode(value.intValue()));
    request = ifSet(frame, request, (r, value) -> r.withDirectoryMode(value.intValue()));
    request = ifSet(frame, request, (r, value) -> r.withLimitBytesPerSecond(value + 1));
    request = ifSet(frame, request, (r, value) -> r.withDeadline(Duration.ofNanos(value)));
    request = ifSet(frame, request, (r, value) -> r.withRetryFor(Duration.ofNanos(value)));
    return request.withSelection(readSelection(frame));
  }

  private static TransferRequest readEnds(FrameReader frame) {
    TransferRequest.Operation operation = frame.choice(OPERATIONS);
    TransferRequest copy =
        TransferRequest.copy(frame.list(OrderFields::location), OrderFields.location(frame));
    return operation == TransferRequest.Operation.SYNC
        ? TransferRequest.sync(copy.sources().get(0), copy.destination())
        : copy;
  }

  private static TransferRequest ifSet(
      FrameReader frame,
      TransferRequest request,
      BiFunction<TransferRequest, Long, TransferRequest> setter) {
    long field = frame.number();
    return field == 0 ? request : setter.apply(request, field - 1);
  }

  private static FrameWriter write(FrameWriter frame, Selection selection) {
    return frame
        .list(selection.includes(), RequestFields::pattern)
        .list(selection.excludes(), RequestFields::pattern)
        .number(nanos(selection.minAge()))
        .flag(selection.followLinks())
        .list(selection.paths().orElse(List.of()), FrameWriter::path)
        .flag(selection.paths().isPresent())
        .list(
            selection.pairs().orElse(List.of()),
            (out, pair) -> out.path(pair.source()).path(pair.destination()))
        .flag(selection.pairs().isPresent())
        .list(
            new TreeMap<>(selection.checksums()).entrySet(),
            (out, sum) -> out.path(sum.getKey()).text(sum.getValue()));
  }

  private static Selection readSelection(FrameReader frame) {
    Selection selection =
        Selection.ALL
            .withIncludes(frame.list(RequestFields::pattern))
            .withExcludes(frame.list(RequestFields::pattern))
            .withMinAge(Duration.ofNanos(frame.number()))
            .withFollowLinks(frame.flag());
    List<FilePath> paths = frame.list(FrameReader::path);
    selection = frame.flag() ? selection.withPaths(paths) : selection;
    List<Selection.Pair> pairs = frame.list(in -> new Selection.Pair(in.path(), in.path()));
    selection = frame.flag() ? selection.withPairs(pairs) : selection;
    Map<FilePath, String> checksums = new HashMap<>();
    frame
        .list(in -> Map.entry(in.path(), in.text()))
        .forEach(sum -> checksums.put(sum.getKey(), sum.getValue()));
    return selection.withChecksums(checksums);
  }

  /**
   * As characters, because a pattern may hold controls, and stand-ins for bytes that are not UTF-8.
   */
  private static void pattern(FrameWriter frame, String pattern) {
    frame.list(pattern.chars().boxed().toList(), (out, unit) -> out.number(unit));
  }

  private static String pattern(FrameReader frame) {
    StringBuilder pattern = new StringBuilder();
    frame.list(in -> in.number(Character.MAX_VALUE)).forEach(pattern::appendCodePoint);
    return pattern.toString();
  }

  private static long nanos(Duration time) {
    return (time.compareTo(FOREVER) < 0 ? time : FOREVER).toNanos();
  }
}
