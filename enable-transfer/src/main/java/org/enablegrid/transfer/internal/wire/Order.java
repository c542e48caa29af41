package org.enablegrid.transfer.internal.wire;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * A transfer for a server to run.
 *
 * @param home what the request calls the server's own site
 * @param peers the request's other sites, each with a grant for a token
 * @param homeHosts the hosts of the server's own site, which it may ask to carry ranges
 */
public record Order(
    String home, List<Site> peers, TransferRequest request, List<String> homeHosts) {
  private static final int ID_BYTES = 16;

  /** A path of two bytes takes a hundred, in the lists and sets that it passes through. */
  private static final int HEAP_BYTES_PER_ITEM = 512;

  public Order(String home, List<Site> peers, TransferRequest request) {
    this(home, peers, request, List.of());
  }

  public Order withHomeHosts(List<String> hosts) {
    return new Order(home, peers, request, hosts);
  }

  /**
   * The same for every request that copies these sources there, so that a rerun finds its transfer.
   * Two lists of files are two copies, which may run side by side.
   */
  public static String idOf(TransferRequest request) {
    try {
      byte[] ends =
          RequestFields.writeEnds(new FrameWriter(Orders.ORDER), request)
              .list(request.selection().paths().orElse(List.of()), FrameWriter::path)
              .toFrame();
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(ends), 0, ID_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }

  /** Whether both ask for the same, whatever their grants. */
  public boolean asksTheSameAs(Order other) {
    return Arrays.equals(withoutGrants().toBytes(), other.withoutGrants().toBytes());
  }

  private Order withoutGrants() {
    return new Order(
        home,
        peers.stream().map(peer -> Site.of(peer.name(), peer.hosts(), () -> "")).toList(),
        request);
  }

  public byte[] toBytes() {
    FrameWriter frame = new FrameWriter(Orders.ORDER).text(home).list(peers, OrderFields::site);
    byte[] bytes = RequestFields.write(frame, request).list(homeHosts, FrameWriter::text).toFrame();
    return Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length);
  }

  /** Throws {@link IllegalArgumentException} if it is malformed, or the API would refuse it. */
  public static Order parse(byte[] bytes) {
    try {
      FrameReader frame = new FrameReader(bytes);
      frame.limitItems(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_ITEM);
      return new Order(
          frame.text(),
          frame.list(OrderFields::site),
          RequestFields.read(frame),
          OrderFields.hosts(frame));
    } catch (MalformedFrameException e) {
      throw new IllegalArgumentException("the order is " + e.getMessage(), e);
    }
  }
}
