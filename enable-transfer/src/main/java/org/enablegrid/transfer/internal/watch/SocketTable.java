package org.enablegrid.transfer.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks {@code ss} for this host's TCP connections, as Java 17 cannot open a netlink socket. */
final class SocketTable {
  private final List<String> filter =
      new ArrayList<>(List.of("state", "connected", "exclude", "syn-sent", "exclude", "time-wait"));

  /** A connection must match each list that is not empty. A port may be at either end. */
  SocketTable(List<InetAddress> peers, List<Integer> ports) {
    List<String> conditions = new ArrayList<>();
    if (!peers.isEmpty()) {
      conditions.add(anyOf(peers.stream().map(peer -> "dst " + literal(peer))));
    }
    if (!ports.isEmpty()) {
      conditions.add(
          anyOf(ports.stream().map(port -> "sport = :" + port + " or dport = :" + port)));
    }
    if (!conditions.isEmpty()) {
      filter.add(String.join(" and ", conditions));
    }
  }

  private static String anyOf(Stream<String> conditions) {
    return conditions.collect(Collectors.joining(" or ", "( ", " )"));
  }

  private static String literal(InetAddress address) {
    String text = address.getHostAddress().replaceFirst("%.*", "");
    return address instanceof Inet6Address ? "[" + text + "]" : text;
  }

  /**
   * @param withPrograms costs a search of every process's descriptors
   */
  List<SocketState> read(boolean withPrograms) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("ss", withPrograms ? "-tinp" : "-tin"));
    command.addAll(filter);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("LC_ALL", "C");
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new IOException("watching needs Linux and its ss command; install iproute2", e);
    }
    try (InputStream in = process.getInputStream()) {
      String output = new String(in.readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IOException("ss failed: " + output.lines().findFirst().orElse("it was killed"));
      }
      return SocketState.parse(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
