package org.enablegrid.transfer.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * The file of {@code --receipt}: a JSON line for each file that ends. It grows as {@code
 * FILE.part}, so one under its own name accounts for the whole request.
 */
final class Receipt implements Consumer<FileResult> {
  private static final Set<String> UNFINISHED = Set.of("failed", "missing", "different");

  // Escapes carry the lone surrogates that stand for a name's invalid bytes.
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private final Path file;
  private final Path part;
  private final JsonGenerator out;
  private final Outstanding outstanding;
  private @Nullable IOException failure;

  /** Fails at once if the file cannot be written, before anything has been copied. */
  Receipt(Path named, TransferRequest request) throws IOException {
    this.outstanding = new Outstanding(request);
    try {
      boolean exists = Files.exists(named);
      boolean inPlace = exists && !Files.isRegularFile(named, LinkOption.NOFOLLOW_LINKS);
      this.file = named;
      this.part = inPlace ? named : partOf(named);
      this.out = JSON.createGenerator(Files.newOutputStream(part)).setRootValueSeparator(null);
    } catch (IOException e) {
      throw Failures.cannot("write", named, e);
    }
  }

  private static Path partOf(Path named) {
    return OsText.toPath(OsText.of(named) + ".part");
  }

  /** Patterns that keep a request from copying or deleting its own receipt as that grows. */
  static List<String> patternsOfPart(Path named, TransferRequest request) {
    return OwnFiles.patternsOf(partOf(named), request);
  }

  /**
   * The path on a receipt's line, if that file is still to be copied.
   *
   * @throws IllegalArgumentException if the line is not a receipt's
   */
  static Optional<String> unfinished(String line) {
    Map<String, String> members = new HashMap<>();
    try (JsonParser parser = JSON.createParser(line)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        members.put(name, parser.getText());
        parser.skipChildren();
      }
      if (parser.nextToken() != null) {
        members.clear();
      }
    } catch (IOException cutShort) {
      members.clear();
    }
    String path = members.get("path");
    String outcome = members.get("outcome");
    if (path == null || outcome == null) {
      throw new IllegalArgumentException(
          "it is not a whole line of a receipt; repeat the first command, which resumes");
    }
    return UNFINISHED.contains(outcome.toLowerCase(Locale.ROOT))
        ? Optional.of(path)
        : Optional.empty();
  }

  @Override
  public void accept(FileResult result) {
    TransferException error = result.failure().orElse(null);
    for (FilePath path : outstanding.account(result)) {
      write(path, result.outcome(), path.equals(result.path()) ? result : null, error);
    }
  }

  private void write(
      FilePath path,
      FileResult.Outcome outcome,
      @Nullable FileResult result,
      @Nullable TransferException error) {
    if (failure != null) {
      return;
    }
    try {
      out.writeStartObject();
      out.writeStringField("path", OsText.of(path));
      out.writeStringField("outcome", Choices.name(outcome));
      if (result != null) {
        writeDetails(result);
      }
      if (error != null) {
        out.writeObjectFieldStart("error");
        out.writeStringField("code", Failures.code(error));
        out.writeStringField("message", error.getMessage());
        out.writeEndObject();
      }
      out.writeEndObject();
      out.writeRaw('\n');
      out.flush();
    } catch (IOException e) {
      failure = e;
    }
  }

  private void writeDetails(FileResult result) throws IOException {
    out.writeNumberField("size_bytes", result.sizeBytes());
    if (result.digest().isPresent()) {
      out.writeStringField("digest", result.digest().get());
    }
    if (result.sourceRemoved()) {
      out.writeBooleanField("source_removed", true);
    }
    out.writeStringField("source", OsText.of(result.source()));
    out.writeStringField("destination", OsText.of(result.destination()));
  }

  /**
   * Gives the receipt its name. If the transfer stopped early, all that it left counts as failed.
   */
  void finish(Optional<TransferException> stopped) throws IOException {
    stopped.ifPresent(
        error ->
            outstanding
                .left()
                .forEach(path -> write(path, FileResult.Outcome.FAILED, null, error)));
    try {
      out.close();
      if (failure != null) {
        throw failure;
      }
      if (!part.equals(file)) {
        Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw Failures.cannot("write", file, e);
    }
  }

  /** For a transfer that never began. An earlier receipt stays. */
  void discard() throws IOException {
    out.close();
    if (!part.equals(file)) {
      Files.deleteIfExists(part);
    }
  }
}
