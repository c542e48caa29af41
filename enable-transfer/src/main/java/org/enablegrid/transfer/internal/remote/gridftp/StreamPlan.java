package org.enablegrid.transfer.internal.remote.gridftp;

/**
 * The connections of one transfer in extended block mode.
 *
 * @param bufferBytes for SBUF; 0 leaves the server's kernel to its autotuning
 * @param ownBufferBytes likewise, at this end
 */
record StreamPlan(int streams, int bufferBytes, int ownBufferBytes) {
  /** What a striped server may open to us. */
  static final int MAX_CONNECTIONS = 1024;

  private static final long NANOS_PER_STREAM = 5_000_000;
  private static final int MOST_UNADVISED = 32;

  /** Globus deals blocks of this size to its streams. */
  private static final int BLOCK_BYTES = 256 << 10;

  /**
   * The count is fixed once a transfer has begun, and nothing tells a server's windows before. So
   * there is a stream for each 5 ms, which carries 50 Mbit/s even with windows of 32 KiB.
   */
  static int streamsFor(long rttNanos) {
    return (int) Math.max(2, Math.min(MOST_UNADVISED, rttNanos / NANOS_PER_STREAM));
  }

  /** The share of one among so many files, with no more streams than it has blocks. */
  StreamPlan forFile(long sizeBytes, int files) {
    long share = Math.min(streams / Math.max(1, files), 1 + sizeBytes / BLOCK_BYTES);
    return new StreamPlan((int) Math.max(1, share), bufferBytes, ownBufferBytes);
  }

  /** Whether open connections of this plan are better than new ones of that. */
  boolean serves(StreamPlan wanted) {
    return bufferBytes == wanted.bufferBytes && 2 * streams > wanted.streams;
  }

  Command parallelism() {
    return new Command("OPTS RETR Parallelism=" + streams + "," + streams + "," + streams + ";");
  }
}
