package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.enablegrid.transfer.model.TransferException;

/** A file that is made from a trace. */
final class ResultFile {
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private ResultFile() {}

  /** An earlier file of that name stays until this one is whole. */
  static void write(Path file, Path trace, Content content) throws IOException {
    if (Files.exists(file) && Files.exists(trace) && Files.isSameFile(file, trace)) {
      throw new UsageException("--output would overwrite the trace; give another name");
    }
    try {
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        writeInPlace(file, content);
      } else {
        replace(Files.exists(file) ? file.toRealPath() : file, content);
      }
    } catch (TransferException e) {
      throw e;
    } catch (IOException e) {
      throw Failures.cannot("write", file, e);
    }
  }

  private static void replace(Path file, Content content) throws IOException {
    Path part = file.resolveSibling(".egrid-" + UUID.randomUUID() + ".part");
    try {
      writeInPlace(part, content);
      Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(part);
    }
  }

  private static void writeInPlace(Path file, Content content) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      content.writeTo(out);
    }
  }
}
