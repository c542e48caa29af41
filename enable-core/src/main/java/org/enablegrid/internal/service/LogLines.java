package org.enablegrid.internal.service;

import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.internal.util.Addresses;

/**
 * Finds the client in a line of an HTTP log (common, combined, or either with the virtual host
 * first), an FTP xferlog or a GridFTP transfer log.
 *
 * <p>Only numeric addresses count. A logged name comes from the client's own reverse DNS, with
 * which it could point probes at somebody else.
 */
final class LogLines {
  private static final Pattern XFERLOG =
      Pattern.compile("[A-Z][a-z]{2} +[A-Z][a-z]{2} +\\d+ +[\\d:]+ +\\d{4} +\\d+ +(\\S+) ");
  private static final Pattern HTTP =
      Pattern.compile("(\\S+) (\\S+) [^\\[]*\\[\\d\\d/\\w{3}/\\d{4}:");

  /** Greedy, to take the last DEST: an earlier one may be part of the file's name. */
  private static final Pattern GRIDFTP =
      Pattern.compile("[^\"]*?\\bDATE=\\d.* DEST=\\d*\\[([^\\],]+)");

  private LogLines() {}

  static Optional<InetAddress> client(String line) {
    String text = line.replace("\uFEFF", "").strip();
    Matcher xferlog = XFERLOG.matcher(text);
    if (xferlog.lookingAt()) {
      return Addresses.literal(xferlog.group(1));
    }
    Matcher http = HTTP.matcher(text);
    if (http.lookingAt() && !text.startsWith("DATE=")) {
      return Addresses.literal(http.group(2)).or(() -> Addresses.literal(http.group(1)));
    }
    Matcher gridFtp = GRIDFTP.matcher(text);
    return gridFtp.lookingAt() ? Addresses.literal(gridFtp.group(1)) : Optional.empty();
  }
}
