package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.Adler32;
import org.enablegrid.transfer.model.Location;

/** An FTP server of one file, "/file", that goes wrong in one way. It stores nothing it is sent. */
final class FaultyServer implements AutoCloseable {
  enum Fault {
    NONE,
    /** Leaves out a file's last byte, and reports success. */
    TRUNCATES,
    /** Hangs up within its first block. */
    BREAKS_OFF_ONCE,
    FLIPS_A_BIT,
    KEEPS_CHANGING,
    CANNOT_DIAL,
    /** Its data connection comes from another address, and carries other bytes. */
    DIALS_FROM_ELSEWHERE,
    /** Its data connection comes from another address, which it names as a stripe. */
    DIALS_FROM_A_NODE
  }

  final byte[] content = new byte[700_000];
  final List<String> commands = new CopyOnWriteArrayList<>();
  private final ServerSocket listener = listen();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger looks = new AtomicInteger();
  private final AtomicBoolean brokeOff = new AtomicBoolean();
  private final boolean blocks;
  private final Fault fault;

  FaultyServer(boolean blocks, Fault fault) throws IOException {
    this.blocks = blocks;
    this.fault = fault;
    new Random(1).nextBytes(content);
    threads.execute(this::acceptAll);
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  Location locate(String path) {
    return Location.parse("ftp://127.0.0.1:" + listener.getLocalPort() + path);
  }

  private void acceptAll() {
    try {
      while (true) {
        threads.execute(new Conversation(listener.accept()));
      }
    } catch (IOException closed) {
      threads.shutdown();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private final class Conversation implements Runnable {
    private final Socket socket;
    private final ServerSocket passive = listen();
    private int activePort;
    private int offset;

    Conversation(Socket socket) throws IOException {
      this.socket = socket;
    }

    @Override
    public void run() {
      try (socket;
          passive) {
        say("220 Ready");
        while (true) {
          String line = Reply.readLine(socket.getInputStream());
          commands.add(line);
          say(answer(line.split(" ", 2)[0], line.substring(line.indexOf(' ') + 1)));
        }
      } catch (IOException hungUp) {
        commands.add("");
      }
    }

    private void say(String reply) throws IOException {
      socket.getOutputStream().write((reply + "\r\n").getBytes(ISO_8859_1));
    }

    private String answer(String verb, String argument) throws IOException {
      return switch (verb) {
        case "FEAT" ->
            "211-\r\n MLST\r\n REST STREAM\r\n CKSUM ADLER32\r\n"
                + (blocks ? " PARALLEL\r\n" : "")
                + (fault == Fault.DIALS_FROM_A_NODE ? " SPAS\r\n" : "")
                + "211 End";
        case "SPAS" -> "229-Entering Striped Passive Mode\r\n 127,0,0,2,200,1\r\n229 End";
        case "MLST" -> look(argument);
        case "CKSM" -> {
          Adler32 adler = new Adler32();
          adler.update(content);
          yield "213 " + Long.toHexString(adler.getValue());
        }
        case "PASV" ->
            "227 (127,0,0,1,"
                + passive.getLocalPort() / 256
                + ","
                + passive.getLocalPort() % 256
                + ")";
        case "PORT" -> {
          activePort =
              DataAddresses.parse(new Reply(200, List.of(argument)), socket.getInetAddress())
                  .get(0)
                  .getPort();
          yield "200 OK";
        }
        case "REST" -> {
          offset = Integer.parseInt(argument.replaceFirst("^0-", ""));
          yield "350 OK";
        }
        case "RETR" -> activePort > 0 && fault == Fault.CANNOT_DIAL ? "425 No connection" : send();
        case "STOR" -> {
          say("150 Go on");
          try (Socket data = passive.accept()) {
            yield "226 " + data.getInputStream().readAllBytes().length;
          }
        }
        default -> "230 OK";
      };
    }

    private String look(String path) {
      int year = 2000 + (fault == Fault.KEEPS_CHANGING ? looks.incrementAndGet() : 0);
      String facts =
          path.equals("/")
              ? "type=dir;"
              : "type=file;size=" + content.length + ";modify=" + year + "0101000000;";
      return path.equals("/new")
          ? "550 Nothing there"
          : "250-\r\n " + facts + " " + path + "\r\n250 End";
    }

    private String send() throws IOException {
      byte[] bytes =
          Arrays.copyOfRange(content, offset, content.length - (fault == Fault.TRUNCATES ? 1 : 0));
      boolean elsewhere = activePort > 0 && fault == Fault.DIALS_FROM_ELSEWHERE;
      boolean node = fault == Fault.DIALS_FROM_A_NODE;
      InetAddress from = InetAddress.getByName(elsewhere || node ? "127.0.0.2" : "127.0.0.1");
      if (fault == Fault.FLIPS_A_BIT || elsewhere) {
        bytes[0] ^= 1;
      }
      say("150 Here it comes");
      try (Socket data =
          activePort > 0
              ? new Socket(socket.getInetAddress(), activePort, from, 0)
              : passive.accept()) {
        OutputStream out = data.getOutputStream();
        out.write(
            activePort > 0 ? new BlockHeader(0, bytes.length, offset).toBytes() : new byte[0]);
        if (fault == Fault.BREAKS_OFF_ONCE && !brokeOff.getAndSet(true)) {
          out.write(bytes, 0, 1000);
          return "426 Broken";
        }
        out.write(bytes);
        int last = BlockHeader.END_OF_FILE | BlockHeader.END_OF_DATA | BlockHeader.WILL_CLOSE;
        out.write(activePort > 0 ? new BlockHeader(last, 0, 1).toBytes() : new byte[0]);
        return "226 Done";
      } catch (IOException hungUp) {
        return "426 Broken";
      } finally {
        activePort = 0;
        offset = 0;
      }
    }
  }
}
