package org.enablegrid.internal.train;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.io.IOException;
import java.util.List;
import org.enablegrid.internal.net.SocketTuner;

/** The end of a test that sends what the other asks for, within an allowance. */
final class Sender {
  private static final int STREAM_WRITE_BYTES = 256 * 1024;

  private Sender() {}

  /** Serves requests, and returns the receiver's result. */
  static Message run(ProbeLink link, boolean stream, long allowanceBytes)
      throws IOException, InterruptedException {
    if (stream) {
      link.receive().expect(Message.Type.SEND_STREAM);
      sendStream(link, allowanceBytes);
      return link.receive().expect(Message.Type.RESULT);
    }
    boolean bursts = Trains.enableBursts(link.channel());
    while (true) {
      Message request = link.receive();
      if (request.type() == Message.Type.RESULT) {
        return request;
      }
      long bytes = request.expect(Message.Type.SEND_TRAIN).first();
      if (bytes <= 0 || bytes > TrainGauge.MAX_TRAIN_BYTES || link.movedBytes() > allowanceBytes) {
        throw new IOException("the peer asked for more probe traffic than is allowed");
      }
      link.countSent(bytes);
      sendTrain(link.channel(), (int) bytes, bursts);
    }
  }

  private static void sendTrain(Channel channel, int bytes, boolean bursts) {
    channel
        .eventLoop()
        .execute(
            () -> {
              List<ByteBuf> pieces = Trains.pieces(channel, bytes);
              long pacing = bursts ? Trains.pacingBitsPerSecond(channel) : -1;
              channel.writeAndFlush(new Message(Message.Type.TRAIN, pacing, 0).toBytes());
              for (ByteBuf piece : pieces) {
                channel.writeAndFlush(piece);
              }
            });
  }

  private static void sendStream(ProbeLink link, long allowanceBytes) throws InterruptedException {
    Channel channel = link.channel();
    SocketTuner.setUnsentLimit(channel, STREAM_WRITE_BYTES);
    while (channel.isActive() && !link.hasMessage() && link.movedBytes() < allowanceBytes) {
      link.countSent(STREAM_WRITE_BYTES);
      ChannelFuture written =
          channel.writeAndFlush(
              channel.alloc().directBuffer(STREAM_WRITE_BYTES).writeZero(STREAM_WRITE_BYTES));
      while (!written.await(50)) {
        if (link.hasMessage() || link.remainingNanos() <= 0) {
          return;
        }
      }
    }
  }
}
