package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;

/** The three directions of a copy, for tests that hold in each. */
public enum Way {
  UP,
  DOWN,
  LOCAL;

  public Path from(TestSite site) throws IOException {
    return Files.createDirectories((this == DOWN ? site.root : site.local).resolve("from"));
  }

  public Path to(TestSite site) throws IOException {
    return Files.createDirectories((this == UP ? site.root : site.local).resolve("to"));
  }

  public Location source(TestSite site, String path) {
    return this == DOWN ? TestSite.there("from/" + path) : site.here("from/" + path);
  }

  public Location destination(TestSite site, String path) {
    return this == UP ? TestSite.there("to/" + path) : site.here("to/" + path);
  }

  /** Syncs {@link #from} to {@link #to}. */
  public TransferRequest sync(TestSite site) {
    return TransferRequest.sync(source(site, ""), destination(site, ""));
  }

  public TransferRequest copy(TestSite site, String source, String destination) {
    return TransferRequest.copy(source(site, source), destination(site, destination));
  }
}
