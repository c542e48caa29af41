package consumer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.Enable;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;

/** Copies {@code original} to a site and back to {@code copy}, and says what it ran on. */
public final class RoundTrip {
  private RoundTrip() {}

  /** Takes the site's host, its token's file and a location there. */
  public static void main(String[] args) throws IOException {
    Site site = Site.of("lab", args[0], Files.readString(Path.of(args[1])).strip());
    try (Enable enable = Enable.builder().cacheFile(Path.of("paths.json")).build();
        TransferClient client = TransferClient.builder().site(site).enable(enable).build()) {
      copy(client, "original", args[2]);
      copy(client, args[2], "copy");
      System.out.println("advice: " + enable.advise(args[0]).source());
    }
    System.out.println("java: " + Runtime.version().feature());
    String mapped = Files.readString(Path.of("/proc/self/maps"));
    System.out.println("epoll: " + mapped.contains("libnetty_transport_native_epoll"));
    System.out.println("boringssl: " + mapped.contains("libnetty_tcnative"));
  }

  private static void copy(TransferClient client, String from, String to) throws IOException {
    TransferRequest request = TransferRequest.copy(Location.parse(from), Location.parse(to));
    client.start(request).result().join().orThrow();
  }
}
