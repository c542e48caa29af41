package org.enablegrid.transfer.internal.remote.block;

import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.Site;

/**
 * Finds out whether this host can connect to a site, and what the path there carries. Thread-safe.
 */
public record Scout(Dialling dialling) {
  /** Two lost SYNs fit in it. A firewall that drops them all costs this much. */
  private static final Duration CONNECT_TIMEOUT = Duration.ofMillis(3500);

  private static final Duration MEASURE_TIMEOUT = Duration.ofSeconds(4);

  private record Knock(InetSocketAddress local, InetSocketAddress remote, int rttMicros) {}

  /**
   * Completes on any thread, as soon as one of the site's hosts answers or all have failed.
   *
   * @param measure whether to measure a rate that is not known
   */
  public CompletableFuture<Report.Reach> survey(Site site, Direction direction, boolean measure) {
    CompletableFuture<Knock> first = new CompletableFuture<>();
    CompletableFuture<?>[] knocks =
        site.hosts().stream()
            .map(host -> knock(host).thenAccept(first::complete))
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(knocks)
        .exceptionally(
            failure -> {
              first.completeExceptionally(failure);
              return null;
            });
    return first.handleAsync(
        (knock, failure) ->
            failure == null
                ? describe(site, knock, direction, measure)
                : Report.Reach.none(DialFailures.reason(rootOf(failure))),
        dialling.blocking);
  }

  private CompletableFuture<Knock> knock(String host) {
    return dialling
        .network
        .connect(
            HostPort.parse(host, HostPort.DEFAULT_PORT),
            CONNECT_TIMEOUT,
            new ChannelInboundHandlerAdapter())
        .thenApply(
            connected -> {
              Channel channel = connected.channel();
              Knock knock =
                  new Knock(
                      (InetSocketAddress) channel.localAddress(),
                      (InetSocketAddress) channel.remoteAddress(),
                      (int) (connected.connectNanos() / 1000));
              channel.close();
              return knock;
            });
  }

  private Report.Reach describe(Site site, Knock knock, Direction direction, boolean measure) {
    long bitsPerSecond =
        dialling
            .paths
            .known(knock.local.getAddress(), knock.remote.getAddress(), direction)
            .map(advice -> advice.bottleneckBitsPerSecond().orElse(0))
            .orElse(0L);
    if (bitsPerSecond == 0 && measure) {
      String address =
          new HostPort(knock.remote.getAddress().getHostAddress(), knock.remote.getPort())
              .toString();
      AdviceRequest question =
          AdviceRequest.to(address)
              .withDirection(direction)
              .withToken(site.token().get())
              .withDeadline(MEASURE_TIMEOUT);
      bitsPerSecond = dialling.paths.advise(question).bottleneckBitsPerSecond().orElse(0);
    }
    return new Report.Reach("", knock.rttMicros, PathRecord.payloadBytesPerSecond(bitsPerSecond));
  }

  private static Throwable rootOf(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }
}
