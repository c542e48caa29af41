package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commands and replies, in the clear or under GSI (RFC 2228). One thread uses it; any may close it.
 */
final class ControlChannel implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(ControlChannel.class);
  private static final int REPLY_MILLIS = 60_000;
  private static final Pattern PROTECTED_LINE = Pattern.compile("63[123][ -](.*)");

  private final Socket socket;
  private final InputStream wire;
  private final OutputStream out;
  private InputStream in;
  private @Nullable GsiContext security;
  private boolean asciiOnly;

  ControlChannel(Socket socket) throws IOException {
    this.socket = socket;
    this.wire = new BufferedInputStream(socket.getInputStream());
    this.in = wire;
    this.out = socket.getOutputStream();
    socket.setSoTimeout(REPLY_MILLIS);
  }

  /** From now on, every line either way is encrypted. */
  void protect(GsiContext context) {
    security = context;
    in = new Unwrapped(context);
  }

  /** For a server that drops other bytes unseen, so that "/data/é" would name "/data". */
  void sendOnlyAscii() {
    asciiOnly = true;
  }

  /** In one write, so that they cost one round trip together. */
  void send(List<Command> commands) throws IOException {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    for (Command command : commands) {
      if (asciiOnly && !command.line().chars().allMatch(c -> c >= ' ' && c <= '~')) {
        throw new TransferException(
            TransferException.Code.INVALID,
            "over ftp:// this server takes only names in printable ASCII; use gsiftp://, or rename "
                + Reply.shown(command.line().substring(command.line().indexOf('/') + 1)));
      }
      LOG.trace("> {}", command);
      Command sent =
          security == null
              ? command
              : new Command(
                  "ENC " + Base64.getEncoder().encodeToString(security.wrap(command.toBytes())));
      lines.writeBytes(sent.toBytes());
    }
    lines.writeTo(out);
  }

  Reply read() throws IOException {
    Reply reply = Reply.read(in);
    LOG.trace("< {}", reply);
    if (reply.code() == 421) {
      throw Faults.refused("go on", reply);
    }
    return reply;
  }

  /** The next reply that is not preliminary. */
  Reply readFinal() throws IOException {
    Reply reply = read();
    while (reply.isPreliminary()) {
      reply = read();
    }
    return reply;
  }

  /** Null if no reply begins in this time. */
  @Nullable Reply poll(int millis) throws IOException {
    if (in.available() == 0) {
      try {
        socket.setSoTimeout(millis);
        wire.mark(1);
        wire.read();
        wire.reset();
      } catch (SocketTimeoutException silent) {
        return null;
      } finally {
        socket.setSoTimeout(REPLY_MILLIS);
      }
    }
    return read();
  }

  Reply ask(Command command) throws IOException {
    return ask(List.of(command)).get(0);
  }

  /** The final reply to each. */
  List<Reply> ask(List<Command> commands) throws IOException {
    send(commands);
    List<Reply> replies = new ArrayList<>();
    while (replies.size() < commands.size()) {
      replies.add(readFinal());
    }
    return replies;
  }

  InetAddress localAddress() {
    return socket.getLocalAddress();
  }

  InetAddress serverAddress() {
    return socket.getInetAddress();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  static byte[] decode(String base64) throws TransferException {
    try {
      return Base64.getDecoder().decode(base64.strip());
    } catch (IllegalArgumentException notBase64) {
      throw Faults.malformed("the token", base64);
    }
  }

  /**
   * The replies that protected lines hold. Anyone on the path could have written any other line.
   */
  private final class Unwrapped extends InputStream {
    private final GsiContext context;
    private ByteBuffer plain = ByteBuffer.allocate(0);

    Unwrapped(GsiContext context) {
      this.context = context;
    }

    @Override
    public int read() throws IOException {
      while (!plain.hasRemaining()) {
        String line = Reply.readLine(wire);
        Matcher token = PROTECTED_LINE.matcher(line);
        if (!token.matches()) {
          throw new SSLException("an unprotected reply came: " + Reply.shown(line));
        }
        plain = ByteBuffer.wrap(context.unwrap(decode(token.group(1))));
      }
      return plain.get() & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (length > 0) {
        bytes[offset] = (byte) read();
      }
      return Math.min(1, length);
    }

    @Override
    public int available() {
      return plain.remaining();
    }
  }
}
