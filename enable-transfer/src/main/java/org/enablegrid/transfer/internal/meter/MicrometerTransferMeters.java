package org.enablegrid.transfer.internal.meter;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.LongTaskTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.enablegrid.transfer.model.TransferException;

/** The transfers' meters of docs/monitoring.md. Several of these can share a registry. */
public final class MicrometerTransferMeters implements TransferMeters {
  private final MeterRegistry registry;
  private final String side;
  private final Map<String, OfProtocol> protocols = new ConcurrentHashMap<>();

  private MicrometerTransferMeters(MeterRegistry registry, String side) {
    this.registry = registry;
    this.side = side;
  }

  public static TransferMeters ofClient(MeterRegistry registry) {
    return new MicrometerTransferMeters(registry, "client");
  }

  /** The protocols' series start at zero, or a scraper would miss their first increase. */
  public static TransferMeters ofServer(MeterRegistry registry, List<String> protocols) {
    MicrometerTransferMeters meters = new MicrometerTransferMeters(registry, "server");
    for (String protocol : protocols) {
      OfProtocol known = meters.of(protocol);
      known.bytes(Flow.SEND);
      known.bytes(Flow.RECEIVE);
      known.ended("ok");
      for (TransferException.Code code : TransferException.Code.values()) {
        known.ended(code.name().toLowerCase(Locale.ROOT));
      }
    }
    return meters;
  }

  @Override
  public Run begin(String protocol) {
    return new Counted(of(protocol));
  }

  private OfProtocol of(String protocol) {
    return protocols.computeIfAbsent(protocol, OfProtocol::new);
  }

  private final class OfProtocol {
    private final Tags tags;
    private final LongTaskTimer running;
    private final Counter copied;
    private final Counter failed;
    private final Map<Flow, Counter> bytes = new ConcurrentHashMap<>();

    OfProtocol(String protocol) {
      tags = Tags.of("side", side, "protocol", protocol);
      running =
          LongTaskTimer.builder("enable.transfers.running")
              .description("Transfers under way")
              .tags(tags)
              .register(registry);
      copied = files("copied");
      failed = files("failed");
    }

    private Counter files(String result) {
      return Counter.builder("enable.files")
          .description("Files that were copied, or failed")
          .tags(tags.and("result", result))
          .register(registry);
    }

    Counter bytes(Flow flow) {
      return bytes.computeIfAbsent(
          flow,
          first ->
              Counter.builder("enable.moved")
                  .description("Files' data, counted as it moves")
                  .baseUnit("bytes")
                  .tags(tags.and("direction", flow.name().toLowerCase(Locale.ROOT)))
                  .register(registry));
    }

    Counter retries() {
      return Counter.builder("enable.retries")
          .description("Waits for a site that was out of reach")
          .tags(tags)
          .register(registry);
    }

    Timer ended(String outcome) {
      return Timer.builder("enable.transfers")
          .description("Transfers that have ended")
          .tags(tags.and("outcome", outcome))
          .register(registry);
    }
  }

  private static final class Counted implements Run {
    private final OfProtocol meters;
    private final LongTaskTimer.Sample task;
    private final long startNanos = System.nanoTime();

    Counted(OfProtocol meters) {
      this.meters = meters;
      this.task = meters.running.start();
    }

    @Override
    public void moved(Flow flow, long bytes) {
      meters.bytes(flow).increment((double) bytes);
    }

    @Override
    public void copied(long files) {
      meters.copied.increment((double) files);
    }

    @Override
    public void failed(long files) {
      meters.failed.increment((double) files);
    }

    @Override
    public void retried() {
      meters.retries().increment();
    }

    @Override
    public void ended(String outcome) {
      task.stop();
      meters.ended(outcome).record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
    }
  }
}
