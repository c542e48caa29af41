package org.enablegrid.transfer.model;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.enablegrid.transfer.internal.names.Modes;

/**
 * What to copy, and how. Immutable: each {@code with} returns a changed copy, and throws {@link
 * IllegalArgumentException} for a value out of bounds or a combination that could lose files. An
 * option that is empty is left to advice or to its default.
 */
public final class TransferRequest {
  /** The most streams that a transfer opens to one host. */
  public static final int MAX_STREAMS = 128;

  /** The most sites that one request replicates to. */
  public static final int MAX_DESTINATIONS = 64;

  /** What a request does. */
  public enum Operation {
    COPY,
    SYNC,
    CHECK,
    REPLICATE
  }

  /** What a sync does with files that only the destination has. */
  public enum Deletion {
    /** Keeps them. The default. */
    NONE,
    /** Deletes them, unless they are most of the destination: then nothing is changed. */
    GUARDED,
    /** Deletes them, however many. */
    FORCED
  }

  private final Operation operation;
  private final List<Location> sources;
  private final List<Location> destinations;
  private boolean viaClient;
  private List<Location> also = List.of();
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

  private Optional<Path> trace = Optional.empty();
  private Selection selection = Selection.ALL;
  private Deletion deletion = Deletion.NONE;
  private boolean byChecksum;
  private boolean dryRun;
  private boolean digests;
  private boolean removeSource;

  private TransferRequest(
      Operation operation, List<Location> sources, List<Location> destinations) {
    this.operation = operation;
    this.sources = sources;
    this.destinations = destinations;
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
    return new TransferRequest(Operation.COPY, List.copyOf(sources), List.of(destination));
  }

  /** Makes a directory's contents equal another's, moving only what differs. A file is copied. */
  public static TransferRequest sync(Location source, Location destination) {
    return new TransferRequest(Operation.SYNC, List.of(source), List.of(destination));
  }

  /**
   * Compares two files, or two directories' contents, by checksum, and changes nothing. A
   * difference is no failure: see {@link Progress#filesDiffering}.
   */
  public static TransferRequest check(Location source, Location destination) {
    return new TransferRequest(Operation.CHECK, List.of(source), List.of(destination));
  }

  /**
   * Copies a file or a tree into a directory at each of several sites, which feed one another. The
   * totals are those of all the copies together. A site that fails is one of the result's failures,
   * and stops no other.
   */
  public static TransferRequest replicate(Location source, List<Location> destinations) {
    require(
        !destinations.isEmpty() && destinations.size() <= MAX_DESTINATIONS,
        "a replication needs from 1 to "
            + MAX_DESTINATIONS
            + " destinations, not "
            + destinations.size());
    Set<String> sites = new HashSet<>();
    for (Location destination : destinations) {
      require(
          destination.site().isPresent(),
          destination + " is not at a site; give each destination as SITE:path");
      require(
          sites.add(destination.site().get()),
          destination.site().get() + " is named twice; give one directory at each site");
    }
    return new TransferRequest(
        Operation.REPLICATE,
        List.of(source),
        destinations.stream().map(Location::asDirectory).toList());
  }

  /** Whether data between two sites passes through this host. By default their servers connect. */
  public TransferRequest withViaClient(boolean viaClient) {
    TransferRequest copy = duplicate();
    copy.viaClient = viaClient;
    return copy;
  }

  /** Takes only some of the source's files. */
  public TransferRequest withSelection(Selection selection) {
    TransferRequest copy = duplicate();
    copy.selection = requireNonNull(selection);
    return copy.consistent();
  }

  /**
   * Deletes before it copies, after a complete listing, and never what the selection leaves out.
   */
  public TransferRequest withDeletion(Deletion deletion) {
    TransferRequest copy = duplicate();
    copy.deletion = requireNonNull(deletion);
    return copy.consistent();
  }

  /** Whether files of equal size are compared by checksum, in place of time. */
  public TransferRequest withByChecksum(boolean byChecksum) {
    TransferRequest copy = duplicate();
    copy.byChecksum = byChecksum;
    return copy;
  }

  /**
   * Changes nothing. What would change ends as {@code MISSING}, {@code DIFFERENT} or {@code EXTRA}.
   */
  public TransferRequest withDryRun(boolean dryRun) {
    TransferRequest copy = duplicate();
    copy.dryRun = dryRun;
    return copy;
  }

  /** Whether each copy, new or up to date, is read for its {@link FileResult#digest}. */
  public TransferRequest withDigests(boolean digests) {
    TransferRequest copy = duplicate();
    copy.digests = digests;
    return copy;
  }

  /**
   * Removes each source file, copied or skipped, that is unchanged and whose copy proves to be
   * another file with the same checksum. Directories stay.
   */
  public TransferRequest withRemoveSource(boolean removeSource) {
    TransferRequest copy = duplicate();
    copy.removeSource = removeSource;
    return copy.consistent();
  }

  /**
   * Reads from these replicas of the one source too, each as fast as it can serve. The source
   * decides what the files hold, and one that differs is {@linkplain TransferResult#bypassed
   * bypassed}. If the source is down or missing, the first of these that is not takes its place.
   */
  public TransferRequest withAlso(List<Location> replicas) {
    TransferRequest copy = duplicate();
    copy.also = List.copyOf(replicas);
    return copy.consistent();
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

  /**
   * Records in this file what each host does, for {@code Traces} to read. Starting the transfer
   * creates it, in place of an earlier trace, or throws {@link IllegalArgumentException}. If a
   * later write fails, the transfer goes on, and that is its result's {@code error}.
   */
  public TransferRequest withTrace(Path file) {
    TransferRequest copy = duplicate();
    copy.trace = Optional.of(file);
    return copy;
  }

  public Optional<Path> trace() {
    return trace;
  }

  public List<Location> sources() {
    return sources;
  }

  public List<Location> also() {
    return also;
  }

  /** Of a replication, the first. */
  public Location destination() {
    return destinations.get(0);
  }

  public List<Location> destinations() {
    return destinations;
  }

  public boolean viaClient() {
    return viaClient;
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

  public Operation operation() {
    return operation;
  }

  public Selection selection() {
    return selection;
  }

  public Deletion deletion() {
    return deletion;
  }

  /** Always true of a check. */
  public boolean byChecksum() {
    return byChecksum || operation == Operation.CHECK;
  }

  /** Always true of a check. */
  public boolean dryRun() {
    return dryRun || operation == Operation.CHECK;
  }

  public boolean digests() {
    return digests;
  }

  public boolean removeSource() {
    return removeSource;
  }

  /** Refuses the combinations that could lose files. */
  private TransferRequest consistent() {
    require(
        !removeSource || operation != Operation.REPLICATE,
        "a replication keeps its source; check the copies, then remove it");
    boolean paired = selection.pairs().isPresent();
    require(
        !paired || sources.size() == 1, "a manifest needs one source, which its paths start from");
    if (!also.isEmpty()) {
      require(
          sources.size() == 1,
          "replicas go with one source; copy the directory that holds them all");
      require(
          operation == Operation.COPY && !removeSource,
          "a replica may stand in for the source, so replicas go only with a copy that removes nothing");
      require(
          !paired && !selection.followLinks(),
          "replicas cannot be read through links or a manifest; leave either out");
    }
    if (deletion != Deletion.NONE) {
      require(operation == Operation.SYNC, "only a sync deletes at the destination");
      require(
          !paired && selection.paths().isEmpty(),
          "deleting needs a listing of the whole source; give patterns in place of a list of files");
      require(
          !removeSource,
          "the next run would delete the copies of removed sources; either delete or remove sources");
    }
    require(
        !removeSource || !(paired || selection.followLinks()),
        "sources cannot be removed through links or a manifest, where one may be another's copy");
    require(
        !removeSource || sources.size() == 1 || sources.stream().noneMatch(Location::isContents),
        "one source's files could replace the copies of another's; remove from one dir/. at a time");
    require(!removeSource || operation != Operation.CHECK, "a check removes nothing");
    return this;
  }

  private TransferRequest duplicate() {
    TransferRequest copy = new TransferRequest(operation, sources, destinations);
    copy.viaClient = viaClient;
    copy.selection = selection;
    copy.deletion = deletion;
    copy.byChecksum = byChecksum;
    copy.dryRun = dryRun;
    copy.digests = digests;
    copy.removeSource = removeSource;
    copy.also = also;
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
    copy.trace = trace;
    return copy;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
