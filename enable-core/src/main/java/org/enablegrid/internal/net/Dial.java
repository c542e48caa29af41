package org.enablegrid.internal.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection in the making: a race among a host's addresses, run on one event loop. */
final class Dial {
  private final Network network;
  private final EventLoop loop;
  private final HostPort peer;
  private final Consumer<Channel> beforeConnect;
  private final ChannelHandler initializer;
  private final CompletableFuture<Connected> result = new CompletableFuture<>();
  private final Deque<InetSocketAddress> untried = new ArrayDeque<>();
  private final List<Channel> attempts = new ArrayList<>();
  private @Nullable Future<?> deadline;
  private @Nullable Future<?> nextAttempt;

  Dial(
      Network network, HostPort peer, Consumer<Channel> beforeConnect, ChannelHandler initializer) {
    this.network = network;
    this.loop = network.loops().next();
    this.peer = peer;
    this.beforeConnect = beforeConnect;
    this.initializer = initializer;
  }

  /** Starts the clock, then runs {@code findAddresses}, which must lead to {@link #race}. */
  CompletableFuture<Connected> start(Duration timeout, Runnable findAddresses) {
    onLoop(
        () -> {
          long timeoutMillis = timeout.toMillis();
          deadline =
              loop.schedule(() -> timeOut(timeoutMillis), timeoutMillis, TimeUnit.MILLISECONDS);
          findAddresses.run();
        });
    result.whenComplete((connected, failure) -> onLoop(this::abandonAttempts));
    return result;
  }

  /** Looks the name up, which blocks. */
  void resolve() {
    try {
      race(alternateFamilies(InetAddress.getAllByName(peer.host()), peer.port()));
    } catch (UnknownHostException e) {
      result.completeExceptionally(e);
    }
  }

  void race(List<InetSocketAddress> addresses) {
    onLoop(
        () -> {
          untried.addAll(addresses);
          attemptNext();
        });
  }

  /** Keeps the resolver's order within each family, so a dead family delays by one step only. */
  static List<InetSocketAddress> alternateFamilies(InetAddress[] addresses, int port) {
    Deque<InetAddress> preferred = new ArrayDeque<>();
    Deque<InetAddress> other = new ArrayDeque<>();
    for (InetAddress address : addresses) {
      boolean sameFamily =
          (address instanceof Inet6Address) == (addresses[0] instanceof Inet6Address);
      (sameFamily ? preferred : other).add(address);
    }
    List<InetSocketAddress> ordered = new ArrayList<>();
    while (ordered.size() < addresses.length) {
      for (Deque<InetAddress> family : List.of(preferred, other)) {
        if (!family.isEmpty()) {
          ordered.add(new InetSocketAddress(family.remove(), port));
        }
      }
    }
    return ordered;
  }

  private void attemptNext() {
    cancel(nextAttempt);
    if (result.isDone() || untried.isEmpty()) {
      return;
    }
    InetSocketAddress address = untried.remove();
    Channel channel = network.newSocket();
    attempts.add(channel);
    channel.config().setConnectTimeoutMillis(0);
    loop.register(channel);
    beforeConnect.accept(channel);
    if (!untried.isEmpty()) {
      nextAttempt =
          loop.schedule(
              () -> onLoop(this::attemptNext), Network.HEAD_START_MILLIS, TimeUnit.MILLISECONDS);
    }
    long startNanos = System.nanoTime();
    channel
        .connect(address)
        .addListener(
            outcome -> {
              if (outcome.isSuccess()) {
                win(channel, System.nanoTime() - startNanos);
              } else {
                lose(channel, outcome.cause());
              }
            });
  }

  private void win(Channel channel, long elapsedNanos) {
    attempts.remove(channel);
    if (result.isDone()) {
      channel.close();
      return;
    }
    // The kernel's own timing of the handshake leaves out this JVM's pauses and class loading.
    TcpInfo tcp = SocketTuner.tcpInfo(channel);
    long connectNanos = tcp != null && tcp.rttMicros() > 0 ? tcp.rttMicros() * 1000L : elapsedNanos;
    try {
      channel.pipeline().addLast(initializer);
    } catch (RuntimeException e) {
      result.completeExceptionally(e);
    }
    if (!result.complete(new Connected(channel, connectNanos))) {
      channel.close();
    }
  }

  private void lose(Channel channel, Throwable cause) {
    attempts.remove(channel);
    channel.close();
    if (untried.isEmpty() && attempts.isEmpty()) {
      IOException failure = new ConnectException(Network.reason(cause));
      result.completeExceptionally(failure.initCause(cause));
    } else {
      onLoop(this::attemptNext);
    }
  }

  private void timeOut(long timeoutMillis) {
    result.completeExceptionally(
        new ConnectException(peer + " did not answer within " + timeoutMillis + " ms"));
  }

  private void abandonAttempts() {
    cancel(deadline);
    cancel(nextAttempt);
    List.copyOf(attempts).forEach(Channel::close);
  }

  /**
   * Runs a step on the loop. Whatever goes wrong ends the dial, so that no caller waits for ever.
   */
  private void onLoop(Runnable step) {
    try {
      loop.execute(() -> runUnlessClosing(step));
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(new ClosedChannelException());
    }
  }

  private void runUnlessClosing(Runnable step) {
    if (loop.isShuttingDown()) {
      result.completeExceptionally(new ClosedChannelException());
      return;
    }
    try {
      step.run();
    } catch (RuntimeException e) {
      result.completeExceptionally(
          new IOException("cannot connect to " + peer + ": " + e.getMessage(), e));
    }
  }

  private static void cancel(@Nullable Future<?> timer) {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
