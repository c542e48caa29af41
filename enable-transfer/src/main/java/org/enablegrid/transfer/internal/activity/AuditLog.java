package org.enablegrid.transfer.internal.activity;

import java.net.InetAddress;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.enablegrid.internal.net.Auditor;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.HttpCall;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says which token did what, a line for each deed or refusal. Thread-safe. */
public final class AuditLog implements Auditor {
  /** Anyone can be refused at an open port, so that must not fill a disk. */
  private static final int REFUSALS_PER_SECOND = 20;

  private static final int MAX_SUBJECT_CHARS = 300;

  /** Named for operators, who may send these lines to a file of their own. */
  private static final Logger LOG = LoggerFactory.getLogger("org.enablegrid.audit");

  private final @Nullable Consumer<String> everyLine;
  private final LongSupplier clockNanos;
  private long secondBeganNanos;
  private int refusals;
  private long omitted;

  /** {@code everyLine} gets the logger's lines, and one for each file that is read or created. */
  public AuditLog(@Nullable Consumer<String> everyLine, LongSupplier clockNanos) {
    this.everyLine = everyLine;
    this.clockNanos = clockNanos;
    this.secondBeganNanos = clockNanos.getAsLong();
  }

  /** The lines of one caller. */
  public Trail trail(Activity.Protocol protocol, InetAddress peer, Grant grant) {
    return new Trail(who(protocol.word(), peer, grant));
  }

  /**
   * Notes a caller who was not let in.
   *
   * @param grant what its token once allowed, if that is known
   */
  public void turnedAway(
      String protocol, InetAddress peer, @Nullable Grant grant, TransferException why) {
    writeRefusal(who(protocol, peer, grant), "enter", "", why);
  }

  @Override
  public void note(HttpCall call, @Nullable Grant grant, String subject, @Nullable String refusal) {
    InetAddress peer = call.caller().getAddress();
    String brief = subject.substring(0, Math.min(subject.length(), MAX_SUBJECT_CHARS));
    String fields = " call=" + LogValues.quote(brief);
    String who = who("http", peer, grant);
    if (refusal == null) {
      write(line(who, "call", fields, null));
    } else {
      writeRefusal(
          who,
          "call",
          fields,
          new TransferException(TransferException.Code.PERMISSION_DENIED, refusal));
    }
  }

  /** Writes only so many a second. */
  private void writeRefusal(String who, String action, String fields, TransferException why) {
    long unlogged = countRefusal();
    if (unlogged >= 0) {
      write(line(who, action, fields + (unlogged == 0 ? "" : " omitted=" + unlogged), why));
    }
  }

  /** How many such refusals have gone unlogged since the last; -1 if this one must too. */
  private synchronized long countRefusal() {
    long nowNanos = clockNanos.getAsLong();
    if (nowNanos - secondBeganNanos >= 1_000_000_000) {
      secondBeganNanos = nowNanos;
      refusals = 0;
    }
    if (refusals == REFUSALS_PER_SECOND) {
      omitted++;
      return -1;
    }
    refusals++;
    long unlogged = omitted;
    omitted = 0;
    return unlogged;
  }

  /** A field of a line, from a value whose text is escaped already, as a path's is. */
  public static String field(String key, Object escaped) {
    return " " + key + "=" + LogValues.quoteEscaped(escaped.toString());
  }

  private static String who(String protocol, InetAddress peer, @Nullable Grant grant) {
    return "audit protocol="
        + protocol
        + " peer="
        + peer.getHostAddress()
        + (grant == null
            ? ""
            : " token="
                + LogValues.quote(grant.label())
                + " token_id="
                + LogValues.quote(grant.id()));
  }

  private static String line(
      String who, String action, String fields, @Nullable TransferException failure) {
    return who
        + " action="
        + action
        + fields
        + " outcome="
        + TransferMeters.outcomeOf(Optional.ofNullable(failure))
        + (failure == null ? "" : " error=" + LogValues.quote(failure.getMessage()));
  }

  private void write(String line) {
    LOG.info("{}", line);
    pass(line);
  }

  private void pass(String line) {
    try {
      if (everyLine != null) {
        everyLine.accept(line);
      }
    } catch (RuntimeException e) {
      LOG.warn("The audit log did not take a line: {}", e.toString());
    }
  }

  /** What one session, request or order does. */
  public final class Trail {
    private final String who;

    private Trail(String who) {
      this.who = who;
    }

    /**
     * Logs a deed or its refusal.
     *
     * @param fields each from {@link #field}
     * @param failure null if it was done
     */
    public void note(String action, String fields, @Nullable TransferException failure) {
      write(line(who, action, fields, failure));
    }

    /** A success that is too common for the logger, where its transfer's line stands for it. */
    public void noteRoutine(String action, FilePath path) {
      if (everyLine != null) {
        pass(line(who, action, field("path", path), null));
      }
    }
  }
}
