package org.enablegrid.transfer.model;

import java.util.Optional;

/** How a transfer drives its path, and why. Not for implementing outside Enable. */
public interface Tuning {
  /** The data streams in use. */
  int streams();

  /** The socket buffer set on each stream; 0 where the kernel's autotuning is left alone. */
  int bufferBytes();

  /** The TCP congestion control of the sending end, where it is known. */
  Optional<String> congestionControl();

  /** One clause for people, such as "the link is full". */
  String reason();
}
