package org.enablegrid.transfer.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a transfer ended. Not for implementing outside Enable. */
public interface TransferResult {
  /** The final totals, which count what was done before a failure too. */
  Progress totals();

  /** The first 1,000 files that failed. The listener hears of all. */
  List<FileResult> failures();

  /** What stopped the whole transfer early, if anything did. */
  Optional<TransferException> error();

  /** The last tuning; empty where no data crossed a network. */
  Optional<Tuning> tuning();

  /**
   * The sites, hosts and replicas that it worked around, each with a clause that says why. A
   * replication's are as {@link TransferRequest#destinations} gives them.
   */
  Map<Location, String> bypassed();

  /** Whether the transfer ran to its end and no file failed. */
  default boolean succeeded() {
    return error().isEmpty() && totals().filesFailed() == 0;
  }

  /**
   * This result, if it {@link #succeeded}.
   *
   * @throws TransferException what stopped the transfer, or else the first file's failure
   */
  default TransferResult orThrow() throws TransferException {
    if (!succeeded()) {
      throw error().or(() -> failures().get(0).failure()).orElseThrow();
    }
    return this;
  }
}
