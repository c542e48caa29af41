package org.enablegrid.transfer.internal.meter;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.jspecify.annotations.Nullable;

/** A server's own registry, so that {@code /metrics} shows nothing of the application around it. */
public final class PrometheusExport {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final PrometheusMeterRegistry own = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  /**
   * @throws NoClassDefFoundError without the optional dependency
   */
  public PrometheusExport() {}

  /** What counts for this export, and in the caller's registry too. Closing it would close that. */
  public MeterRegistry registryWith(@Nullable MeterRegistry callers) {
    return callers == null ? own : new CompositeMeterRegistry().add(own).add(callers);
  }

  public String scrape() {
    return own.scrape(CONTENT_TYPE);
  }
}
