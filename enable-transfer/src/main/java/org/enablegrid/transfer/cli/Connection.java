package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.Enable;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;

/** A client for the locations on a command line, set up from the user's sites and configuration. */
record Connection(List<Location> locations, Enable enable, TransferClient client)
    implements AutoCloseable {

  static Connection open(List<String> operands, Context context) throws IOException {
    return open(new Locations(context), operands, context);
  }

  static Connection open(Locations parser, List<String> operands, Context context)
      throws IOException {
    List<Location> locations = parser.parse(operands);
    TransferClient.Builder builder = TransferClient.builder();
    for (Site site : parser.sites()) {
      builder.site(site);
    }
    if (locations.stream().anyMatch(location -> location.server().isPresent())) {
      builder.credentials(GridCredentials.of(context.environment()));
    }
    Config config = context.config();
    if (!config.isEmpty()) {
      config.get(Setting.CONGESTION_CONTROL).ifPresent(builder::congestionControls);
      config.get(Setting.MAX_BUFFER).ifPresent(builder::maxBufferBytes);
    }
    Enable enable = context.openEnable();
    return new Connection(locations, enable, builder.enable(enable).build());
  }

  @Override
  public void close() {
    try (enable) {
      client.close();
    }
  }
}
