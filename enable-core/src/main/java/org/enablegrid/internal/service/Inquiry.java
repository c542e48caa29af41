package org.enablegrid.internal.service;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.enablegrid.internal.advice.PlainNetInfo;
import org.enablegrid.internal.advice.Question;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.history.SampleCodec;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.internal.probe.BottleneckProbe;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Source;
import org.jspecify.annotations.Nullable;

/** One question about a path, from its arrival over XML-RPC to its answer. */
final class Inquiry {
  static final List<String> OPTIONS =
      List.of("host", "direction", "wanted_mbps", "wait_s", "refresh", "kernel");

  private static final String TOO_MANY = "too many tests were asked for; try again in a minute";
  private static final double DEFAULT_WAIT_SECONDS = 15;
  private static final double MAX_WAIT_SECONDS = 60;

  /** A caller that does not wait measures with us instead, and our own test would disturb it. */
  private static final long CALLER_MEASURES_MILLIS = 30_000;

  private final AdviceService service;
  private final Question question;
  private final PathKey path;
  private final @Nullable KernelLimits kernel;
  private final long waitMillis;
  private final boolean refresh;
  private final long askedNanos = System.nanoTime();
  private final boolean cached;
  private Measurement handshake = Measurement.builder("tcp").build();
  private String remark = "";

  /** The direction in the options is the remote host's, since the advice is for it. */
  Inquiry(AdviceService service, InetAddress local, InetAddress remote, Struct options) {
    this.service = service;
    path = new PathKey(local, remote, direction(options).reversed());
    question = new Question(path, true, Units.ofMegabits(options.number("wanted_mbps", 0)), null);
    kernel = SampleCodec.kernel(options);
    waitMillis =
        Math.round(
            1000
                * Math.max(
                    0, Math.min(MAX_WAIT_SECONDS, options.number("wait_s", DEFAULT_WAIT_SECONDS))));
    refresh = options.flag("refresh", false);
    cached = isSettled();
  }

  /** Whether what is known leaves nothing to measure. */
  private boolean isSettled() {
    return !refresh && service.adviser().suffices(path.remote(), service.fresh(path));
  }

  static Direction direction(Struct options) {
    return options.has("direction")
        ? options.choice("direction", Direction.values())
        : Direction.RECEIVE;
  }

  /** Starts what tests the caller may have, and completes when there is no more to wait for. */
  CompletableFuture<?> aboutCaller(@Nullable TcpInfo tcp, PaddedReply reply) {
    long nowMillis = service.nowMillis();
    String objection = objection(nowMillis);
    if (tcp != null && tcp.minRttMicros() > 0 && !service.fresh(path).rtt().isKnown()) {
      handshake =
          handshake.toBuilder()
              .rtt(Duration.ofNanos(1000L * tcp.minRttMicros()))
              .note("the caller's own connection")
              .build();
      if (objection == null) {
        service.record(Sample.at(nowMillis, path, handshake, kernel));
      }
    }
    if (objection != null) {
      return decline(objection);
    }
    CompletableFuture<?> tested = measure(() -> service.gate().admitTest(path.remote(), nowMillis));
    return tested.thenCompose(
        done ->
            reply.isPossible() && pingsFailedSince(nowMillis)
                ? service.probeEndpoint().measureWithin(reply, path)
                : CompletableFuture.<Void>completedFuture(null));
  }

  /** Joining the schedule counts as a test, or each address of an IPv6 /64 would get its own. */
  private @Nullable String objection(long nowMillis) {
    String objection = service.gate().objection(path.remote(), service.settings(), nowMillis);
    if (objection != null || service.scheduler().read(schedule -> schedule.isWatched(path))) {
      return objection;
    }
    return service.gate().admitTest(path.remote(), nowMillis) ? null : TOO_MANY;
  }

  private boolean pingsFailedSince(long millis) {
    return waitMillis > 0
        && path.direction() == Direction.SEND
        && service.table().lastRunMillis(path, BottleneckProbe.NAME) >= millis
        && service.table().estimate(path).bottleneck().millis() < millis;
  }

  /** The same for a host that a token's holder has named. */
  CompletableFuture<?> aboutOther(boolean mayProbe) {
    if (!mayProbe) {
      return decline("this token may only read what the server knows already");
    }
    ServiceSettings settings = service.settings();
    boolean barred = settings.rules().passive() || settings.excludes(path.remote());
    return barred
        ? decline("this server's operator does not let it probe that host")
        : measure(() -> true);
  }

  private CompletableFuture<?> decline(String why) {
    remark = why;
    return CompletableFuture.completedFuture(false);
  }

  private CompletableFuture<?> measure(BooleanSupplier admitted) {
    long nowMillis = service.nowMillis();
    boolean answersAtOnce = isSettled() || waitMillis == 0;
    service.scheduler().notice(path, answersAtOnce ? CALLER_MEASURES_MILLIS : 0);
    if (answersAtOnce) {
      return CompletableFuture.completedFuture(true);
    }
    if (!admitted.getAsBoolean()) {
      return decline(TOO_MANY);
    }
    CompletableFuture<Boolean> tested = new CompletableFuture<>();
    service.scheduler().update(schedule -> schedule.expedite(path, refresh, tested, nowMillis));
    // Continues elsewhere, because the schedule completes it under its lock.
    return tested
        .completeOnTimeout(false, waitMillis, TimeUnit.MILLISECONDS)
        .thenAcceptAsync(
            done -> remark = done ? "" : "its test is waiting for a turn; ask again later",
            service.answering());
  }

  NetInfo answer() {
    long nowMillis = service.nowMillis();
    Estimate estimate = service.fresh(path);
    boolean suffices = service.adviser().suffices(path.remote(), estimate);
    String why = "";
    if (!suffices) {
      why = remark.isEmpty() ? service.table().note(path, BottleneckProbe.NAME) : remark;
      // Old figures, with their age, beat none.
      estimate = service.table().estimate(path).with(handshake, nowMillis);
    }
    Advice advice =
        service
            .adviser()
            .advise(question, estimate.withPeer(kernel), Source.SERVER, why, nowMillis);
    service.meters().lookedUp(cached);
    service.meters().answered(advice.source(), System.nanoTime() - askedNanos);
    return new PlainNetInfo(path.fromOtherEnd(), advice, service.table().results(path));
  }
}
