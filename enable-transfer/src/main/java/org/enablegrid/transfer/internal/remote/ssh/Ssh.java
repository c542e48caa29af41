package org.enablegrid.transfer.internal.remote.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.names.UrlPaths;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;

/** The user's {@code ssh}, aimed at one host. Thread-safe. */
final class Ssh {
  static final int DEFAULT_PORT = 22;

  /** ssh may put a user's name into a ProxyCommand, which a shell reads. */
  private static final Pattern USER = Pattern.compile("\\w[\\w.@+-]*");

  /** What scp(1) turns off too, and a way to notice a dead path. */
  private static final List<String> OPTIONS =
      List.of(
          "-T",
          "-oForwardX11=no",
          "-oForwardAgent=no",
          "-oPermitLocalCommand=no",
          "-oRemoteCommand=none",
          "-oClearAllForwardings=yes",
          "-oServerAliveInterval=15");

  private final Remote remote;
  private final String host;
  private final List<String> command;
  private final Set<SshProcess> running = new HashSet<>();
  private boolean reconnecting;
  private boolean closed;

  /** Throws {@link IllegalArgumentException} if the URL or the credentials are unfit for ssh. */
  Ssh(Remote remote) {
    this.remote = remote;
    this.host = remote.host(DEFAULT_PORT).host();
    this.command = new ArrayList<>(remote.credentials().sshCommand());
    if (command.isEmpty()) {
      throw new IllegalArgumentException(
          remote + " needs an ssh program; name one with Credentials.withSsh");
    }
    if (remote.server().getRawQuery() != null) {
      throw new IllegalArgumentException("an ssh URL has no query; write a ? in a name as %3F");
    }
    String authority = requireNonNull(remote.server().getRawAuthority());
    int at = authority.lastIndexOf('@');
    if (at >= 0) {
      command.addAll(List.of("-l", user(authority.substring(0, at))));
    }
    if (authority.lastIndexOf(':') > Math.max(at, authority.lastIndexOf(']'))) {
      command.addAll(List.of("-p", Integer.toString(remote.host(DEFAULT_PORT).port())));
    }
    command.addAll(OPTIONS);
  }

  private static String user(String escaped) {
    if (escaped.contains(":")) {
      throw new IllegalArgumentException(
          "an ssh URL takes no password; remove it, and ssh asks for it or uses your keys");
    }
    String user = new String(UrlPaths.decode(escaped), UTF_8);
    if (!USER.matcher(user).matches()) {
      throw new IllegalArgumentException(
          "the user in an ssh URL may hold only letters, digits and ._@+-; put any other in ~/.ssh/config");
    }
    return user;
  }

  /** The only text that a remote shell sees is the program's name, quoted. Blocks. */
  SshProcess startEgrid() throws TransferException {
    String program = remote.credentials().remoteEgrid();
    // The shell starts in the home directory.
    String path = program.startsWith("~/") ? program.substring(1) : "";
    String quoted = "'" + (path.isEmpty() ? program : "." + path).replace("'", "'\\''") + "'";
    return start("--", host, quoted + " ssh-serve");
  }

  /**
   * Blocks.
   *
   * @param further whether it joins another. It then needs its own TCP connection, and never asks
   */
  SshProcess startSftp(boolean further) throws TransferException {
    return further
        ? start("-oControlPath=none", "-oBatchMode=yes", "-s", "--", host, "sftp")
        : start("-s", "--", host, "sftp");
  }

  /** The name that the user's configuration gives the host. Blocks, but connects to nothing. */
  String realHost() throws IOException {
    SshProcess process = start("-G", "--", host);
    try {
      for (String line = process.readLine(); line != null; line = process.readLine()) {
        if (line.startsWith("hostname ")) {
          return line.substring("hostname ".length()).strip();
        }
      }
      return host;
    } finally {
      process.kill();
    }
  }

  /**
   * From now on a silent host costs 30 s, not the kernel's two minutes. The first login has no
   * limit, which would also count the time that a person takes to answer a jump host.
   */
  synchronized void limitLogins() {
    reconnecting = true;
  }

  private synchronized SshProcess start(String... arguments) throws TransferException {
    if (closed) {
      throw new TransferException(TransferException.Code.CANCELLED, remote + " is closed");
    }
    List<String> line = new ArrayList<>(command);
    if (reconnecting) {
      line.add("-oConnectTimeout=30");
    }
    line.addAll(List.of(arguments));
    try {
      SshProcess process = new SshProcess(new ProcessBuilder(line).start(), remote.toString());
      running.removeIf(SshProcess::hasEnded);
      running.add(process);
      return process;
    } catch (IOException e) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "cannot run " + command.get(0) + " for " + remote + "; install OpenSSH's client",
          e);
    }
  }

  /** Ends every process that is left, and starts no more. */
  synchronized void close() {
    closed = true;
    running.forEach(SshProcess::kill);
    running.clear();
  }
}
