package org.enablegrid.transfer.model;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.enablegrid.transfer.internal.names.Modes;

/** What to copy, and how. Immutable: each {@code with} returns a changed copy. */
public final class TransferRequest {
  /** The most streams that a transfer opens to one host. */
  public static final int MAX_STREAMS = 128;

  private final List<Location> sources;
  private final Location destination;
  private boolean recursive = true;
  private boolean encrypted = true;
  private IfExists ifExists = IfExists.REPLACE;
  private OptionalInt streams = OptionalInt.empty();
  private OptionalInt bufferBytes = OptionalInt.empty();
  private OptionalLong limitBytesPerSecond = OptionalLong.empty();
  private OptionalInt fileMode = OptionalInt.empty();
  private OptionalInt directoryMode = OptionalInt.empty();
  private Optional<Duration> deadline = Optional.empty();
  private Optional<Duration> retryFor = Optional.empty();

  private TransferRequest(List<Location> sources, Location destination) {
    this.sources = sources;
    this.destination = destination;
  }

  /**
   * Copies a file or a tree. One file becomes the destination, unless that is a directory. A
   * directory lands inside the destination, which is created. Files equal in size and time are
   * skipped, so repeating a request resumes it.
   */
  public static TransferRequest copy(Location source, Location destination) {
    return copy(List.of(source), destination);
  }

  /** Copies several files or trees into one directory. */
  public static TransferRequest copy(List<Location> sources, Location destination) {
    require(!sources.isEmpty(), "a copy needs a source");
    return new TransferRequest(List.copyOf(sources), destination);
  }

  /** Whether directories are copied, as they are by default, or fail. */
  public TransferRequest withRecursive(boolean recursive) {
    TransferRequest copy = duplicate();
    copy.recursive = recursive;
    return copy;
  }

  /** Whether file data is encrypted, as it is by default. Tokens and names always are. */
  public TransferRequest withEncryption(boolean encrypted) {
    TransferRequest copy = duplicate();
    copy.encrypted = encrypted;
    return copy;
  }

  public TransferRequest withIfExists(IfExists ifExists) {
    TransferRequest copy = duplicate();
    copy.ifExists = requireNonNull(ifExists);
    return copy;
  }

  /** Fixes the number of streams, in place of advice. */
  public TransferRequest withStreams(int streams) {
    require(
        streams >= 1 && streams <= MAX_STREAMS,
        "streams must be from 1 to " + MAX_STREAMS + ", not " + streams);
    TransferRequest copy = duplicate();
    copy.streams = OptionalInt.of(streams);
    return copy;
  }

  /** Fixes each stream's socket buffer at both ends, in place of advice; 0 leaves autotuning. */
  public TransferRequest withBufferBytes(int bufferBytes) {
    require(bufferBytes >= 0, "a buffer cannot have " + bufferBytes + " bytes");
    TransferRequest copy = duplicate();
    copy.bufferBytes = OptionalInt.of(bufferBytes);
    return copy;
  }

  /** Keeps the rate of file data at or below this. */
  public TransferRequest withLimitBytesPerSecond(long bytesPerSecond) {
    require(bytesPerSecond > 0, "a rate limit must be above 0, not " + bytesPerSecond);
    TransferRequest copy = duplicate();
    copy.limitBytesPerSecond = OptionalLong.of(bytesPerSecond);
    return copy;
  }

  /** Gives files these permission bits, such as {@code 0664}, in place of their sources'. */
  public TransferRequest withFileMode(int mode) {
    TransferRequest copy = duplicate();
    copy.fileMode = Modes.ofFile(mode);
    return copy;
  }

  /** Gives directories these permission bits, such as {@code 02775}, in place of their sources'. */
  public TransferRequest withDirectoryMode(int mode) {
    TransferRequest copy = duplicate();
    copy.directoryMode = Modes.ofDirectory(mode);
    return copy;
  }

  /** Stops the transfer this long after its start. By default it has no deadline. */
  public TransferRequest withDeadline(Duration deadline) {
    require(deadline.compareTo(Duration.ZERO) > 0, "a deadline must be above 0, not " + deadline);
    TransferRequest copy = duplicate();
    copy.deadline = Optional.of(deadline);
    return copy;
  }

  /**
   * Keeps trying to reach a site for this long after the last progress. By default that is a
   * minute, and a site that has never answered fails at the first try.
   */
  public TransferRequest withRetryFor(Duration retryFor) {
    require(!retryFor.isNegative(), "cannot retry for " + retryFor);
    TransferRequest copy = duplicate();
    copy.retryFor = Optional.of(retryFor);
    return copy;
  }

  public List<Location> sources() {
    return sources;
  }

  public Location destination() {
    return destination;
  }

  public boolean recursive() {
    return recursive;
  }

  public boolean encrypted() {
    return encrypted;
  }

  public IfExists ifExists() {
    return ifExists;
  }

  public OptionalInt streams() {
    return streams;
  }

  public OptionalInt bufferBytes() {
    return bufferBytes;
  }

  public OptionalLong limitBytesPerSecond() {
    return limitBytesPerSecond;
  }

  public OptionalInt fileMode() {
    return fileMode;
  }

  public OptionalInt directoryMode() {
    return directoryMode;
  }

  public Optional<Duration> deadline() {
    return deadline;
  }

  public Optional<Duration> retryFor() {
    return retryFor;
  }

  private TransferRequest duplicate() {
    TransferRequest copy = new TransferRequest(sources, destination);
    copy.recursive = recursive;
    copy.encrypted = encrypted;
    copy.ifExists = ifExists;
    copy.streams = streams;
    copy.bufferBytes = bufferBytes;
    copy.limitBytesPerSecond = limitBytesPerSecond;
    copy.fileMode = fileMode;
    copy.directoryMode = directoryMode;
    copy.deadline = deadline;
    copy.retryFor = retryFor;
    return copy;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
