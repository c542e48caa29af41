package org.enablegrid.transfer.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClearJoinTest {
  private static final int STREAM = 3;

  private final SecureRandom random = new SecureRandom();
  private final SessionKey key = SessionKey.draw(random);
  private final ChannelHandler stream = new ChannelInboundHandlerAdapter();
  private final EmbeddedChannel listener = new EmbeddedChannel();
  private byte[] nonce;

  @BeforeEach
  void challenge() {
    listener
        .pipeline()
        .addLast(
            ClearJoin.accept(
                listener,
                random,
                (id, streamId, proven) ->
                    Optional.of(stream).filter(joined -> id.equals(key.id()) && proven.test(key))));
    nonce = ByteBufUtil.getBytes(listener.readOutbound());
  }

  private void answer(byte[] proof) {
    listener.writeInbound(
        Unpooled.buffer()
            .writeBytes(HexFormat.of().parseHex(key.id()))
            .writeInt(STREAM)
            .writeBytes(proof));
  }

  private void assertTurnedAway() {
    assertThat(listener.isOpen()).isFalse();
    assertThat(listener.outboundMessages()).isEmpty();
  }

  @Test
  void theDiallersProofJoins() {
    EmbeddedChannel dialler = new EmbeddedChannel();
    ClearJoin.dial(
        dialler,
        key,
        STREAM,
        CompletableFuture.completedFuture(null),
        ChannelInboundHandlerAdapter::new);
    dialler.releaseOutbound(); // The magic, which the port takes off.
    dialler.writeInbound(Unpooled.wrappedBuffer(nonce));

    listener.writeInbound(dialler.<ByteBuf>readOutbound());

    assertThat(listener.pipeline().toMap().values()).containsExactly(stream);
  }

  @Test
  void aProofUnderAnotherSecretDoesNot() {
    answer(SessionKey.draw(random).prove(nonce, STREAM));

    assertTurnedAway();
  }

  @Test
  void aProofOverheardOnAnotherConnectionDoesNot() {
    answer(key.prove(new byte[nonce.length], STREAM));

    assertTurnedAway();
  }

  @Test
  void aProofForAnotherStreamDoesNot() {
    answer(key.prove(nonce, STREAM + 1));

    assertTurnedAway();
  }
}
