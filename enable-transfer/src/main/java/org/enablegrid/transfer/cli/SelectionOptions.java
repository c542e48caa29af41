package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** The options that choose files and account for them, for every command that copies or checks. */
final class SelectionOptions {
  private static final Option INCLUDE =
      Option.repeated("--include", "PATTERN", "Take only what matches one of these: '*.root'.");
  private static final Option EXCLUDE =
      Option.repeated("--exclude", "PATTERN", "Leave out what matches one of these: 'tmp/'.");
  private static final Option MIN_AGE =
      Option.value("--min-age", "TIME", "Leave out files modified more recently: 10m, 2h.");
  private static final Option DEREFERENCE =
      Option.flag("--dereference", "Take what links lead to, in place of the links.").or("-L");
  private static final Option FILES_FROM =
      Option.value(
          "--files-from",
          "FILE",
          "Take only these paths inside SRC, or a receipt's failures; - is standard input.");
  private static final Option MANIFEST =
      Option.value(
          "--manifest",
          "FILE",
          "Take only these pairs of a path inside SRC and one inside DEST, or an md5sum file's files.");
  private static final Option VERIFY =
      Option.value(
          "--verify", "FILE", "Hold files to the checksums in this md5sum or sha256sum file.");
  static final Option RECEIPT =
      Option.value("--receipt", "FILE", "Write a JSON line for each file: outcome, size, digest.");

  static final List<Option> ALL =
      List.of(INCLUDE, EXCLUDE, MIN_AGE, DEREFERENCE, FILES_FROM, MANIFEST, VERIFY, RECEIPT);

  private SelectionOptions() {}

  /** The request as these options change it. Their lists are read here, and become plain data. */
  static TransferRequest apply(TransferRequest request, Arguments arguments, Context context)
      throws IOException {
    Selection selection = Selection.ALL.withFollowLinks(arguments.has(DEREFERENCE));
    if (arguments.has(INCLUDE) || arguments.has(EXCLUDE) || arguments.has(MIN_AGE)) {
      selection = arguments.apply(selection, INCLUDE, (s, text) -> s.withIncludes(patterns(text)));
      selection = arguments.apply(selection, EXCLUDE, (s, text) -> s.withExcludes(patterns(text)));
      selection =
          arguments.apply(selection, MIN_AGE, (s, text) -> s.withMinAge(Units.duration(text)));
    }
    boolean named = arguments.has(FILES_FROM) || arguments.has(MANIFEST);
    try {
      if (named || arguments.has(VERIFY)) {
        selection = withLists(selection, request, arguments, context);
      }
      if (arguments.has(RECEIPT)) {
        List<String> excludes = new ArrayList<>(selection.excludes());
        excludes.addAll(Receipt.patternsOfPart(receiptPath(arguments, context), request));
        selection = selection.withExcludes(excludes);
      }
      return request
          .withRecursive(request.recursive() || named)
          .withDigests(arguments.has(RECEIPT))
          .withSelection(selection);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
  }

  /** Opens the receipt, if one is asked for. The caller finishes or discards it. */
  static @Nullable Receipt receipt(TransferRequest request, Arguments arguments, Context context)
      throws IOException {
    if (!arguments.has(RECEIPT)) {
      return null;
    }
    return new Receipt(receiptPath(arguments, context), request);
  }

  private static Path receiptPath(Arguments arguments, Context context) {
    return arguments.get(RECEIPT, context.environment()::path).orElseThrow();
  }

  /** Names are matched as UTF-8, in which any other byte reads as U+FFFD. */
  private static List<String> patterns(String joined) {
    return List.of(new String(OsText.encode(joined), UTF_8).split(Arguments.SEPARATOR, -1));
  }

  private static Selection withLists(
      Selection filters, TransferRequest request, Arguments arguments, Context context)
      throws IOException {
    Map<String, String> files = arguments.values();
    if (Stream.of(FILES_FROM, MANIFEST, VERIFY)
            .filter(list -> "-".equals(files.get(list.name())))
            .count()
        > 1) {
      throw new UsageException("only one list can come from standard input; give the other a file");
    }
    Location source = request.sources().get(0);
    Selection selection = filters;
    FileList names = new FileList(source);
    if (read(FILES_FROM, arguments, context, names)) {
      selection = selection.withPaths(names.paths());
    }
    ChecksumList checksums = new ChecksumList(source);
    Manifest manifest = new Manifest(source, request.destination(), checksums);
    if (read(MANIFEST, arguments, context, manifest)) {
      selection = manifest.applyTo(selection);
    }
    if (read(VERIFY, arguments, context, checksums) && checksums.checksums().isEmpty()) {
      throw new UsageException("--verify: the file has no checksums; give what md5sum prints");
    }
    return selection.withChecksums(checksums.checksums());
  }

  private static boolean read(
      Option option, Arguments arguments, Context context, ListFile.Entries entries)
      throws IOException {
    String name = arguments.values().get(option.name());
    if (name != null) {
      ListFile.read(name, context, entries);
    }
    return name != null;
  }
}
