package org.enablegrid.transfer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/** A source whose listing is whatever a test says. Names that end in a slash are directories. */
final class ScriptedSource extends IdleEndpoint {
  Listing.Events events;
  long requested;
  int listings;

  Origin origin() {
    FilePath tree = FilePath.of("tree");
    return new Origin(this, List.of(new Origin.Item(Location.of("site", tree), tree, tree)));
  }

  void send(String... names) {
    for (String name : names) {
      assertThat(requested--).as("entries that may be sent").isPositive();
      FileInfo.Kind kind = name.endsWith("/") ? FileInfo.Kind.DIRECTORY : FileInfo.Kind.FILE;
      events.entry(0, FileInfo.of(FilePath.of(name), kind, 0, Instant.EPOCH, 0755));
    }
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    this.events = events;
    requested = 0;
    listings++;
    return new Listing() {
      @Override
      public void request(int entries) {
        requested += entries;
      }

      @Override
      public void close() {
        requested = 0;
      }
    };
  }
}
