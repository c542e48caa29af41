package org.enablegrid.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.ReplicationPlan;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;

/** Replicates a file or a tree from one site to several others, which feed one another. */
public final class Replication {
  private Replication() {}

  /**
   * Takes a path, then HOST[:PORT] and a token's file for each site. The first site has the data.
   */
  public static void main(String[] args) throws IOException {
    if (args.length < 5 || args.length % 2 == 0) {
      throw new IllegalArgumentException("give PATH, then HOST[:PORT] TOKEN_FILE for each site");
    }
    TransferClient.Builder builder = TransferClient.builder();
    List<Location> roots = new ArrayList<>();
    for (int i = 1; i < args.length; i += 2) {
      String name = "site" + roots.size();
      builder.site(Site.of(name, args[i], Files.readString(Path.of(args[i + 1])).strip()));
      roots.add(Location.of(name, FilePath.ROOT));
    }
    Location source = roots.get(0).resolve(FilePath.of(args[0]));
    TransferRequest request = TransferRequest.replicate(source, roots.subList(1, roots.size()));

    try (TransferClient client = builder.build()) {
      for (ReplicationPlan.Hop hop : client.plan(request).hops()) {
        System.out.println(hop.relay().orElse(source) + " feeds " + hop.destination());
      }
      TransferResult result = client.start(request).result().join().orThrow();
      System.out.println(result.totals().filesCopied() + " files copied");
    }
  }
}
