package org.enablegrid.transfer.storage;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/**
 * Tells system errors apart. The JDK gives only their text, in the process's language, so the text
 * to compare with is learnt by causing the same error on a device made for the purpose.
 */
final class SystemErrors {
  private static final long NEARLY_FULL_BYTES = 64 * 1024;

  private SystemErrors() {}

  /** The system's words, without the path. */
  static String reason(IOException e) {
    String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
    return reason == null ? e.getClass().getSimpleName() : reason;
  }

  static boolean isDiskFull(IOException e, Path directory) {
    try (FileChannel full = FileChannel.open(Path.of("/dev/full"), WRITE)) {
      full.write(ByteBuffer.allocate(1));
    } catch (IOException noSpace) {
      if (reason(e).startsWith(reason(noSpace))) {
        return true;
      }
    }
    File disk = directory.toFile();
    return reason(e).startsWith("No space left")
        || (disk.getTotalSpace() > 0 && disk.getUsableSpace() < NEARLY_FULL_BYTES);
  }

  static boolean isOverQuota(IOException e) {
    // "Quota" and "cuota" cover most translations.
    return reason(e).contains("uota");
  }

  /** Whether an fsync failed only because the file system has none, as for directories on SMB. */
  static boolean isFlushUnsupported(IOException e) {
    try (FileChannel sink = FileChannel.open(Path.of("/dev/null"), WRITE)) {
      sink.force(true);
      return false;
    } catch (IOException invalid) {
      return !(e instanceof ClosedChannelException) && reason(e).equals(reason(invalid));
    }
  }
}
