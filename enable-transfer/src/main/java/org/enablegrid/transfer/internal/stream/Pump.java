package org.enablegrid.transfer.internal.stream;

import java.io.IOException;
import java.util.OptionalLong;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;

/** Moves one file between a caller's stream and an endpoint. */
public interface Pump {
  /** Runs on a thread of its own, since the caller's stream may block for good. */
  FileResult.Outcome run() throws IOException;

  /** On the loop. Closes its handles, and makes {@link #run} fail unless the stream blocks it. */
  void stop(TransferException why);

  /** Empty while it is not known. Safe from any thread. */
  OptionalLong sizeBytes();

  /** What has reached the destination. Safe from any thread. */
  long movedBytes();
}
