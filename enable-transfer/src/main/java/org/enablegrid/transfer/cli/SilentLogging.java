package org.enablegrid.transfer.cli;

import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOP_FallbackServiceProvider;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Logs nothing, and is quick to start. The simple logger would open every jar in search of its
 * settings, and Netty answers SLF4J's own silent factory by searching them for other loggers.
 * Public only so that SLF4J can make one.
 */
public final class SilentLogging implements SLF4JServiceProvider, ILoggerFactory {
  private final SLF4JServiceProvider rest = new NOP_FallbackServiceProvider();

  @Override
  public Logger getLogger(String name) {
    return NOPLogger.NOP_LOGGER;
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return this;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return rest.getMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return rest.getMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return rest.getRequestedApiVersion();
  }

  @Override
  public void initialize() {}
}
