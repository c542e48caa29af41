package org.enablegrid.transfer.internal.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.replica.Replica;

/**
 * A transfer between sites as text: a line for each value, of a key and its words. Paths and
 * patterns are URL-encoded. The first line is the version, which grows with any new key.
 */
final class StoredRequest {
  private static final String VERSION = "version 1";
  private static final int MAX_CHARS = 24 << 20;

  private final StringBuilder text = new StringBuilder(VERSION).append('\n');

  private StoredRequest() {}

  /**
   * @throws IllegalArgumentException if it needs this host, or its caller
   */
  static String write(TransferRequest request) {
    if (request.dryRun()
        || request.digests()
        || request.trace().isPresent()
        || !request.also().isEmpty()) {
      throw new IllegalArgumentException(
          "a queued job can have no dry run, receipt, trace or further replicas; leave that out");
    }
    StoredRequest stored = new StoredRequest();
    stored.line("operation", Columns.of(request.operation()));
    request.sources().forEach(source -> stored.location("source", source));
    request.destinations().forEach(destination -> stored.location("destination", destination));
    stored.options(request);
    stored.selection(request.selection());
    if (stored.text.length() > MAX_CHARS) {
      throw new IllegalArgumentException("a queued job's lists may take 24 MiB; split them");
    }
    return stored.text.toString();
  }

  private void location(String key, Location location) {
    String site = location.site().orElse(Replica.GRID);
    if (site.equals(Replica.GRID)) {
      throw new IllegalArgumentException(
          location
              + " is not at a site, and any host may run a queued job; give both ends as SITE:path");
    }
    String form =
        location.isContents() ? "contents" : location.isDirectory() ? "directory" : "plain";
    line(key, site, encode(location.sitePath()), form);
  }

  private void options(TransferRequest request) {
    line("recursive", request.recursive());
    line("encrypted", request.encrypted());
    line("via-client", request.viaClient());
    line("by-checksum", request.byChecksum());
    line("remove-source", request.removeSource());
    line("if-exists", Columns.of(request.ifExists()));
    line("deletion", Columns.of(request.deletion()));
    request.streams().ifPresent(value -> line("streams", value));
    request.bufferBytes().ifPresent(value -> line("buffer-bytes", value));
    request.limitBytesPerSecond().ifPresent(value -> line("bytes-per-second", value));
    request.fileMode().ifPresent(value -> line("file-mode", value));
    request.directoryMode().ifPresent(value -> line("directory-mode", value));
    request.deadline().ifPresent(value -> line("deadline", value));
    request.retryFor().ifPresent(value -> line("retry-for", value));
  }

  private void selection(Selection selection) {
    line("min-age", selection.minAge());
    line("follow-links", selection.followLinks());
    selection.includes().forEach(pattern -> line("include", URLEncoder.encode(pattern, UTF_8)));
    selection.excludes().forEach(pattern -> line("exclude", URLEncoder.encode(pattern, UTF_8)));
    line("only-paths", selection.paths().isPresent());
    selection.paths().orElse(List.of()).forEach(path -> line("path", encode(path)));
    line("only-pairs", selection.pairs().isPresent());
    selection
        .pairs()
        .orElse(List.of())
        .forEach(pair -> line("pair", encode(pair.source()), encode(pair.destination())));
    selection.checksums().forEach((path, hex) -> line("checksum", encode(path), hex));
  }

  private void line(String key, Object... words) {
    text.append(key);
    for (Object word : words) {
      text.append(' ').append(word);
    }
    text.append('\n');
  }

  private static String encode(FilePath path) {
    return URLEncoder.encode(new String(path.toBytes(), ISO_8859_1), ISO_8859_1);
  }

  static TransferRequest read(String text) throws TransferException {
    String version = text.lines().findFirst().orElse("");
    if (!version.equals(VERSION)) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "the job has "
              + version
              + " and this release knows only "
              + VERSION
              + "; run a newer egrid");
    }
    Map<String, List<List<String>>> values = new HashMap<>();
    text.lines()
        .map(line -> List.of(line.split(" ", -1)))
        .forEach(
            words ->
                values
                    .computeIfAbsent(words.get(0), key -> new ArrayList<>())
                    .add(words.subList(1, words.size())));
    return new Lines(values).request();
  }

  /** The words of each line, by key. */
  private record Lines(Map<String, List<List<String>>> values) {
    TransferRequest request() {
      List<Location> sources = all("source", Lines::location);
      List<Location> destinations = all("destination", Lines::location);
      TransferRequest request =
          switch (Columns.constant(TransferRequest.Operation.class, word("operation"))) {
            case COPY -> TransferRequest.copy(sources, destinations.get(0));
            case SYNC -> TransferRequest.sync(sources.get(0), destinations.get(0));
            case CHECK -> TransferRequest.check(sources.get(0), destinations.get(0));
            case REPLICATE -> TransferRequest.replicate(sources.get(0), destinations);
          };
      request = apply(request, "streams", (r, word) -> r.withStreams(Integer.parseInt(word)));
      request =
          apply(request, "buffer-bytes", (r, word) -> r.withBufferBytes(Integer.parseInt(word)));
      request =
          apply(
              request,
              "bytes-per-second",
              (r, word) -> r.withLimitBytesPerSecond(Long.parseLong(word)));
      request = apply(request, "file-mode", (r, word) -> r.withFileMode(Integer.parseInt(word)));
      request =
          apply(
              request, "directory-mode", (r, word) -> r.withDirectoryMode(Integer.parseInt(word)));
      request = apply(request, "deadline", (r, word) -> r.withDeadline(Duration.parse(word)));
      request = apply(request, "retry-for", (r, word) -> r.withRetryFor(Duration.parse(word)));
      return request
          .withRecursive(flag("recursive"))
          .withEncryption(flag("encrypted"))
          .withViaClient(flag("via-client"))
          .withByChecksum(flag("by-checksum"))
          .withRemoveSource(flag("remove-source"))
          .withIfExists(Columns.constant(IfExists.class, word("if-exists")))
          .withDeletion(Columns.constant(TransferRequest.Deletion.class, word("deletion")))
          .withSelection(selection());
    }

    private Selection selection() {
      Map<FilePath, String> checksums = new HashMap<>();
      all("checksum", words -> words)
          .forEach(words -> checksums.put(path(words.get(0)), words.get(1)));
      Selection selection =
          Selection.ALL
              .withMinAge(Duration.parse(word("min-age")))
              .withFollowLinks(flag("follow-links"))
              .withIncludes(all("include", words -> URLDecoder.decode(words.get(0), UTF_8)))
              .withExcludes(all("exclude", words -> URLDecoder.decode(words.get(0), UTF_8)))
              .withChecksums(checksums);
      if (flag("only-paths")) {
        selection = selection.withPaths(all("path", words -> path(words.get(0))));
      }
      return flag("only-pairs")
          ? selection.withPairs(
              all("pair", words -> new Selection.Pair(path(words.get(0)), path(words.get(1)))))
          : selection;
    }

    private TransferRequest apply(
        TransferRequest request,
        String key,
        BiFunction<TransferRequest, String, TransferRequest> setter) {
      return values.containsKey(key) ? setter.apply(request, word(key)) : request;
    }

    private <T> List<T> all(String key, Function<List<String>, T> parser) {
      return values.getOrDefault(key, List.of()).stream().map(parser).toList();
    }

    private String word(String key) {
      return all(key, words -> words.get(0)).get(0);
    }

    private boolean flag(String key) {
      return Boolean.parseBoolean(word(key));
    }

    private static Location location(List<String> words) {
      Location plain = Location.of(words.get(0), path(words.get(1)));
      return switch (words.get(2)) {
        case "contents" -> plain.contents();
        case "directory" -> plain.asDirectory();
        default -> plain;
      };
    }

    private static FilePath path(String word) {
      return FilePath.of(URLDecoder.decode(word, ISO_8859_1).getBytes(ISO_8859_1));
    }
  }
}
