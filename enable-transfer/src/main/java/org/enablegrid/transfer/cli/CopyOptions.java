package org.enablegrid.transfer.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.TransferRequest;

/** The options that say how files are copied, for every command that copies. */
final class CopyOptions {
  private static final Option IF_EXISTS =
      Option.value(
          "--if-exists",
          "WHAT",
          "replace (the default), skip or fail, where another file has the name; overwrite copies even an equal one.");
  private static final Option CHMOD =
      Option.value(
          "--chmod",
          "MODES",
          "Set modes: 0664 for files, or D2775,F664 for directories and files.");
  private static final Option LIMIT_RATE =
      Option.value(
          "--limit-rate", "RATE", "Stay below this: 50M (bytes a second), 48MiB, 400Mbit.");
  static final Option RETRY_FOR =
      Option.value(
          "--retry-for", "TIME", "Keep trying a site this long after the last progress: 90s, 2h.");
  static final Option NO_ENCRYPT =
      Option.flag("--no-encrypt", "Send file data in the clear. It is still checksummed.");
  static final Option STREAMS =
      Option.value("--streams", "N", "Use this many streams, in place of advice.");
  static final Option BUFFER =
      Option.value(
          "--buffer", "SIZE", "Set each stream's socket buffer, in place of advice; 0 autotunes.");
  private static final Option CHECKSUM =
      Option.flag("--checksum", "Compare files of equal size by checksum, in place of time.")
          .or("-c");
  private static final Option VIA_CLIENT =
      Option.flag("--via-client", "Between two sites, send the data through this host.");
  static final Option TRACE =
      Option.value("--trace", "FILE", "Record what each host does, for egrid trace and report.");
  static final Option DRY_RUN =
      Option.flag("--dry-run", "Change nothing, and print what would change.").or("-n");
  static final Option REMOVE_SOURCE =
      Option.flag("--remove-source", "Remove each source file whose copy is proved equal.");

  private CopyOptions() {}

  /** A command's own options, and then those that all such commands have. */
  static List<Option> after(Option... own) {
    List<Option> all = new ArrayList<>(List.of(own));
    all.addAll(List.of(CHECKSUM, DRY_RUN, REMOVE_SOURCE));
    all.addAll(SelectionOptions.ALL);
    all.addAll(
        List.of(IF_EXISTS, CHMOD, LIMIT_RATE, RETRY_FOR, VIA_CLIENT, NO_ENCRYPT, STREAMS, BUFFER));
    all.add(TRACE);
    all.add(TransferRun.QUIET);
    return all;
  }

  /** The trace grows meanwhile, so a tree that holds it is taken without it. */
  static TransferRequest traced(TransferRequest request, Arguments arguments, Context context) {
    if (!arguments.has(TRACE)) {
      return request;
    }
    Path file = arguments.get(TRACE, context.environment()::path).orElseThrow();
    List<String> excludes = new ArrayList<>(request.selection().excludes());
    excludes.addAll(OwnFiles.patternsOf(file, request));
    return request.withTrace(file).withSelection(request.selection().withExcludes(excludes));
  }

  static TransferRequest apply(TransferRequest plain, Arguments arguments) {
    TransferRequest request =
        plain
            .withEncryption(!arguments.has(NO_ENCRYPT))
            .withViaClient(arguments.has(VIA_CLIENT))
            .withByChecksum(arguments.has(CHECKSUM))
            .withDryRun(arguments.has(DRY_RUN))
            .withRemoveSource(arguments.has(REMOVE_SOURCE));
    request =
        arguments.apply(
            request,
            IF_EXISTS,
            (r, text) -> r.withIfExists(Choices.parse(text, IfExists.values())));
    request = arguments.apply(request, CHMOD, Modes::chmod);
    request =
        arguments.apply(
            request,
            LIMIT_RATE,
            (r, text) -> r.withLimitBytesPerSecond(Units.bytesPerSecond(text)));
    request =
        arguments.apply(request, RETRY_FOR, (r, text) -> r.withRetryFor(Units.duration(text)));
    request =
        arguments.apply(
            request,
            STREAMS,
            (r, text) -> r.withStreams(Units.integer(text, 1, TransferRequest.MAX_STREAMS)));
    return arguments.apply(
        request, BUFFER, (r, text) -> r.withBufferBytes(Units.bufferBytes(text)));
  }
}
