package org.enablegrid.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.util.UncheckedBooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The buffers that one channel reads into. A handler that knows where the next bytes belong can
 * supply that place, and so spare them a copy. Netty fixes a channel's allocator at its first read,
 * long before such a handler is known.
 */
public final class ReadBuffers extends AdaptiveRecvByteBufAllocator {
  /** Called on the channel's loop. */
  public interface Destination {
    /** An empty direct buffer for the next read, which takes it over; null for any buffer. */
    @Nullable ByteBuf next(ByteBufAllocator allocator);
  }

  private static final int MIN_READ_BYTES = 1024;
  private static final int FIRST_READ_BYTES = 16 * 1024;
  private static final int MAX_READ_BYTES = 256 * 1024;

  private Destination destination = allocator -> null;

  ReadBuffers() {
    super(MIN_READ_BYTES, FIRST_READ_BYTES, MAX_READ_BYTES);
  }

  /** On the channel's loop. Has no effect on a channel that is not a {@link Network}'s. */
  public static void direct(Channel channel, Destination destination) {
    if (channel.config().getRecvByteBufAllocator() instanceof ReadBuffers buffers) {
      buffers.destination = destination;
    }
  }

  @Override
  public ExtendedHandle newHandle() {
    return new Directed((ExtendedHandle) super.newHandle());
  }

  private final class Directed extends DelegatingHandle implements ExtendedHandle {
    private final ExtendedHandle adaptive;

    Directed(ExtendedHandle adaptive) {
      super(adaptive);
      this.adaptive = adaptive;
    }

    @Override
    public ByteBuf allocate(ByteBufAllocator allocator) {
      ByteBuf supplied = destination.next(allocator);
      return supplied != null ? supplied : adaptive.allocate(allocator);
    }

    @Override
    public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
      return adaptive.continueReading(maybeMoreData);
    }
  }
}
