package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;

/** Gives a code and a remedy to what goes wrong with a server. */
final class Faults {
  private record Sign(Pattern words, Code code, String advice) {
    Sign(String words, Code code, String advice) {
      this(Pattern.compile(words, Pattern.CASE_INSENSITIVE), code, advice);
    }
  }

  private static final Pattern DENIED =
      Pattern.compile(
          "permission denied|not permitted|not allowed|read-only file", Pattern.CASE_INSENSITIVE);

  /** Globus answers 500 to most failures, so its words say more than its codes. */
  private static final List<Sign> SIGNS =
      List.of(
          new Sign(
              "no such file|not a directory|not found|does not exist",
              Code.NOT_FOUND,
              "check the path"),
          new Sign("no space left|quota exceeded", Code.NO_SPACE, "free some space there"),
          new Sign(DENIED, Code.PERMISSION_DENIED, "ask the site for the right"),
          new Sign(
              "file exists|is a directory|not empty",
              Code.ALREADY_EXISTS,
              "remove what is there, or choose another name"),
          new Sign(
              "connection (refused|reset|abort|timed out)|broken pipe|unable to connect|end of file"
                  + "|no route to host",
              Code.UNREACHABLE,
              "check the firewalls on the data ports"));

  private Faults() {}

  /**
   * @param action such as "read"
   */
  static TransferException refused(String action, FilePath path, Reply reply) {
    // A file may well be named "not found".
    String name = new String(path.toBytes(), ISO_8859_1);
    return refused(action + " /" + (path.isRoot() ? "" : path), reply, "/" + name);
  }

  static TransferException refused(String action, Reply reply) {
    return refused(action, reply, "");
  }

  private static TransferException refused(String action, Reply reply, String echoed) {
    String cause = "the server could not " + action + " (" + reply + "); ";
    String words = reply.text().replace(echoed, "");
    for (Sign sign : SIGNS) {
      if (sign.words.matcher(words).find()) {
        return new TransferException(sign.code, cause + sign.advice);
      }
    }
    return switch (reply.code()) {
      case 421, 425, 426 -> new TransferException(Code.UNREACHABLE, cause + "try again later");
      case 452, 552 -> new TransferException(Code.NO_SPACE, cause + "free some space there");
      case 530, 532, 550, 553 ->
          new TransferException(Code.PERMISSION_DENIED, cause + "check the path and your rights");
      default -> new TransferException(Code.STORAGE, cause + "tell the site");
    };
  }

  /** Whether the session that met it is still in step, and good for other names. */
  static boolean concernsOneName(TransferException failure) {
    return switch (failure.code()) {
      case NOT_FOUND, PERMISSION_DENIED, ALREADY_EXISTS, INVALID -> true;
      default -> false;
    };
  }

  /** 550 stands for a missing file too, unless its words say otherwise. */
  static boolean mayMeanAbsent(Reply reply, TransferException failure) {
    return failure.code() == Code.NOT_FOUND
        || (reply.code() == 550 && !DENIED.matcher(reply.text()).find());
  }

  static TransferException malformed(String what, String text) {
    return new TransferException(
        Code.INCOMPATIBLE,
        "cannot understand "
            + what
            + " \""
            + Reply.shown(text)
            + "\"; check that the URL names an FTP server");
  }

  static TransferException changed(FilePath path) {
    return Failures.changed("/" + path);
  }

  static TransferException truncated(FilePath path) {
    return new TransferException(
        Code.CORRUPT,
        "the server reported success, but sent only part of /" + path + "; tell the site");
  }

  static TransferException mismatch(FilePath path) {
    return new TransferException(
        Code.CORRUPT,
        "the size or checksum of /"
            + path
            + " at the server is not that of the bytes moved; suspect the path or a disk");
  }

  static TransferException cancelled() {
    return new TransferException(Code.CANCELLED, "the file is no longer wanted");
  }

  /** Whatever has no code yet came from a socket. */
  static TransferException of(String server, IOException thrown) {
    return thrown instanceof TransferException coded
        ? coded
        : new TransferException(
            Code.UNREACHABLE,
            "lost "
                + server
                + ": "
                + Failures.describe(thrown)
                + "; check the server and the network",
            thrown);
  }
}
