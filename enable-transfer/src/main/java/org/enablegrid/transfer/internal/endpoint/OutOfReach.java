package org.enablegrid.transfer.internal.endpoint;

import java.io.IOException;
import java.util.Optional;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** The cause of a failure to reach a site, which says to programs what site that is. */
public final class OutOfReach extends IOException {
  private final String site;

  private OutOfReach(String site, @Nullable Throwable cause) {
    super(site + " is out of reach", cause);
    this.site = site;
  }

  public static TransferException failure(String site, String message, @Nullable Throwable cause) {
    return new TransferException(
        TransferException.Code.UNREACHABLE, message, new OutOfReach(site, cause));
  }

  /** Empty for a failure of another kind. */
  public static Optional<String> siteOf(TransferException failure) {
    return failure.getCause() instanceof OutOfReach cause
        ? Optional.of(cause.site)
        : Optional.empty();
  }
}
