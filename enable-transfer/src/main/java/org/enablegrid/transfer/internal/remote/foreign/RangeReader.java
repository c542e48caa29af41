package org.enablegrid.transfer.internal.remote.foreign;

import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.TransferException;

/**
 * What an adapter gives {@link RangedSource}: a way to get ranges of one version of one file. Each
 * fetch under way has a connection to itself, an idle one or a new one. Called on the loop.
 */
public interface RangeReader {
  /** The range is not empty. Of a server that cannot seek, the bytes before it are skipped. */
  Fetch fetch(Range range, Receiver receiver);

  /** Asked once all is read: fails as {@code SOURCE_CHANGED} unless the file is still the same. */
  CompletableFuture<?> confirm();

  /** Said before any fetch, if the file is being copied and not just read in part. */
  default void readsWhole() {}

  /** Sees each block, which stays its caller's. */
  default void inspect(Block block) {}

  interface Fetch {
    /** Reads on. It may come before the {@link Receiver#bytes} that paused has returned. */
    void resume();

    /** Nothing more is wanted. */
    void cancel();
  }

  /** Called from any thread, by one at a time, and harmlessly after a cancellation. */
  interface Receiver {
    /**
     * The next bytes, which it copies; any past the range's end are ignored. Returns false if
     * reading should pause until {@link Fetch#resume}. What has been read may still be handed in.
     */
    boolean bytes(ByteBuf bytes);

    /** The range has come, and the connection is free for another. */
    void ended();

    /** After {@code UNREACHABLE}, the rest is fetched anew. Any other code fails the file. */
    void failed(TransferException failure);

    /** The server cannot seek, so more connections would only repeat the file's beginning. */
    void cannotSeek();
  }
}
