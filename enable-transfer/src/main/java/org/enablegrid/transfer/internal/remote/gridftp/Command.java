package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * One line of the control channel, with a character for each byte. None can hold a line break, so
 * no name or password can begin a command of its own.
 */
record Command(String line) {
  /** Telnet's escape. Globus drops it and the byte after, which would name another file. */
  private static final char TELNET_ESCAPE = 0xFF;

  Command {
    if (!canCarry(line)) {
      throw new IllegalArgumentException(
          "FTP cannot carry a line break, a NUL or the byte 0xFF in " + verbOf(line));
    }
  }

  /** The words, then the path from the server's root. */
  static Command on(String words, FilePath path) throws TransferException {
    if (!canName(path)) {
      throw new TransferException(
          TransferException.Code.INVALID,
          "FTP cannot name " + path + ", which holds a line break or the byte 0xFF; rename it");
    }
    return new Command(words + " /" + new String(path.toBytes(), ISO_8859_1));
  }

  static boolean canName(FilePath path) {
    return canCarry(new String(path.toBytes(), ISO_8859_1));
  }

  private static boolean canCarry(String text) {
    return text.chars().noneMatch(c -> c == '\r' || c == '\n' || c == 0 || c >= TELNET_ESCAPE);
  }

  byte[] toBytes() {
    return (line + "\r\n").getBytes(ISO_8859_1);
  }

  /** The verb alone, as the rest may be a password. */
  @Override
  public String toString() {
    return verbOf(line);
  }

  private static String verbOf(String line) {
    return line.split("[^A-Z]", 2)[0];
  }
}
