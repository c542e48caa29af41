package org.enablegrid.internal.util;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Lets blocking code wait for Netty's work. */
public final class Futures {
  private Futures() {}

  /** Returns the result, or throws the failure as an {@link IOException}. */
  public static <T> T await(CompletableFuture<T> future) throws IOException, InterruptedException {
    try {
      return future.get();
    } catch (InterruptedException e) {
      future.cancel(false);
      throw e;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw new IOException(describe(requireNonNull(e.getCause())), e);
    }
  }

  /** Returns a failure's message, or its kind if it has none. */
  public static String describe(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
