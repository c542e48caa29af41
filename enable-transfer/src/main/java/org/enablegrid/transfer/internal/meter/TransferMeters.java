package org.enablegrid.transfer.internal.meter;

import java.util.Locale;
import java.util.Optional;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferResult;
import org.jspecify.annotations.Nullable;

/** Hears what transfers do. Its tags are a few fixed words, never a user's. Thread-safe. */
public interface TransferMeters {
  /** Needs nothing of Micrometer. */
  TransferMeters NONE = protocol -> new Run() {};

  /** Which way bytes go, as seen from this host. */
  enum Flow {
    SEND,
    RECEIVE,
    /** Within this host, or between two others. */
    OTHER
  }

  /** One transfer. By default it counts nothing. */
  interface Run {
    default void moved(Flow flow, long bytes) {}

    default void copied(long files) {}

    default void failed(long files) {}

    default void retried() {}

    /** Once, with a word from {@link #outcomeOf}. */
    default void ended(String outcome) {}
  }

  Run begin(String protocol);

  /** {@code ok}, or the failure's code in lower case. */
  static String outcomeOf(Optional<TransferException> failure) {
    return failure.map(why -> why.code().name().toLowerCase(Locale.ROOT)).orElse("ok");
  }

  /**
   * What stopped a transfer, or else why its first file failed.
   *
   * @param result null if its future was cancelled
   */
  static Optional<TransferException> failureOf(@Nullable TransferResult result) {
    if (result == null) {
      return Optional.of(new TransferException(TransferException.Code.CANCELLED, "cancelled"));
    }
    return result
        .error()
        .or(() -> result.failures().stream().findFirst().flatMap(FileResult::failure));
  }
}
