package org.enablegrid.transfer.internal.stripe;

import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.ForwardingEndpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.journal.Journal;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/**
 * A source whose large files reach their sink by carriers. All else is left to the plain source.
 */
public final class StripedSource extends ForwardingEndpoint {

  private final Stripes stripes;
  private final List<Carrier> carriers;

  /**
   * Safe from any thread.
   *
   * @param carriers of the same pairs, in the same order, for each source of these stripes
   */
  public StripedSource(Stripes stripes, Endpoint plain, List<Carrier> carriers) {
    super(plain);
    this.stripes = stripes;
    this.carriers = carriers;
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    // Only a file with a journal can be shared. A smaller one goes to one host.
    if (file.sizeBytes() > Journal.LARGEST_UNJOURNALLED_BYTES) {
      return new StripedFile(stripes, source, carriers, file, events);
    }
    stripes.charge(file.sizeBytes());
    return source.read(file, events);
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return source.list(roots, depth, events);
  }
}
