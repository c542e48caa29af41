package org.enablegrid.transfer.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.enablegrid.internal.net.Listener;

/**
 * How a stream without TLS joins a session: the listener sends a nonce, and the dialler answers
 * with the session's id, the stream's number and an HMAC under the session's secret.
 */
public final class ClearJoin {
  private static final int NONCE_BYTES = 16;

  /** The sessions that take clear streams. */
  public interface Sessions {
    /** The handler for the stream, if the session exists and its key passes the test. */
    Optional<ChannelHandler> join(String sessionId, int streamId, Predicate<SessionKey> proven);
  }

  private ClearJoin() {}

  /**
   * Joins from the dialler's end, and then reads and writes through {@code stream}.
   *
   * @param welcomed completes when the listener is sure to know the session
   */
  public static void dial(
      Channel channel,
      SessionKey key,
      int streamId,
      CompletableFuture<?> welcomed,
      Supplier<ChannelHandler> stream) {
    channel.writeAndFlush(Unpooled.copyInt(Listener.CLEAR_MAGIC));
    channel
        .pipeline()
        .addLast(
            new Opening(NONCE_BYTES) {
              @Override
              void received(ChannelHandlerContext context, ByteBuf bytes) {
                byte[] proof = key.prove(ByteBufUtil.getBytes(bytes), streamId);
                byte[] id = HexFormat.of().parseHex(key.id());
                welcomed.thenRunAsync(
                    () -> {
                      channel.writeAndFlush(
                          Unpooled.buffer().writeBytes(id).writeInt(streamId).writeBytes(proof));
                      handOver(context, stream.get());
                    },
                    channel.eventLoop());
              }
            });
  }

  /** Challenges a connection whose magic has been read. The handler stays until it has joined. */
  public static ChannelHandler accept(Channel channel, SecureRandom random, Sessions sessions) {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    channel.writeAndFlush(Unpooled.wrappedBuffer(nonce));
    return new Opening(SessionKey.ID_BYTES + Integer.BYTES + SessionKey.PROOF_BYTES) {
      @Override
      void received(ChannelHandlerContext context, ByteBuf bytes) {
        String id = ByteBufUtil.hexDump(bytes.readSlice(SessionKey.ID_BYTES));
        int streamId = bytes.readInt();
        byte[] proof = ByteBufUtil.getBytes(bytes);
        sessions
            .join(id, streamId, key -> MessageDigest.isEqual(proof, key.prove(nonce, streamId)))
            .ifPresentOrElse(stream -> handOver(context, stream), context::close);
      }
    };
  }

  /** Waits for a message of a fixed size. */
  private abstract static class Opening extends ByteToMessageDecoder {
    private final int sizeBytes;
    private boolean seen;

    Opening(int sizeBytes) {
      this.sizeBytes = sizeBytes;
    }

    abstract void received(ChannelHandlerContext context, ByteBuf bytes);

    @Override
    protected final void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) {
      if (seen) {
        input.skipBytes(input.readableBytes());
        context.close();
      } else if (input.readableBytes() >= sizeBytes) {
        seen = true;
        received(context, input.readSlice(sizeBytes));
      }
    }

    final void handOver(ChannelHandlerContext context, ChannelHandler stream) {
      if (context.channel().isActive()) {
        context.pipeline().addLast(stream).remove(this);
      }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
