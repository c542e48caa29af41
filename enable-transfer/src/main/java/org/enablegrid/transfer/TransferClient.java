package org.enablegrid.transfer;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.enablegrid.Enable;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.Network;
import org.enablegrid.transfer.internal.diagnosis.HostCheck;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.meter.MeteredListener;
import org.enablegrid.transfer.internal.meter.MicrometerTransferMeters;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.internal.plan.Errand;
import org.enablegrid.transfer.internal.plan.Examination;
import org.enablegrid.transfer.internal.plan.FileOpening;
import org.enablegrid.transfer.internal.plan.Replay;
import org.enablegrid.transfer.internal.plan.RunningTransfer;
import org.enablegrid.transfer.internal.plan.StreamTransfer;
import org.enablegrid.transfer.internal.plan.Workshop;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.internal.remote.block.PathMemory;
import org.enablegrid.transfer.internal.remote.block.Shares;
import org.enablegrid.transfer.internal.remote.foreign.Access;
import org.enablegrid.transfer.internal.trace.RecordedRequests;
import org.enablegrid.transfer.internal.trace.TraceWriter;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.DiagnosisRequest;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.RemoteFile;
import org.enablegrid.transfer.model.ReplayResult;
import org.enablegrid.transfer.model.ReplicationPlan;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Copies files to and from sites, tuned for each path. Thread-safe: one client runs any number of
 * transfers, which share its threads and what it knows of paths.
 *
 * <p>Methods that take a {@link Location} throw {@link IllegalArgumentException} if it names a site
 * that the builder was not given, and all throw {@link IllegalStateException} after {@link #close}.
 * Those that return a {@link Transfer} return at once, and its result holds any failure. The other
 * operations block, so they are not for a {@link TransferListener} to call, and end as {@code
 * CANCELLED} when interrupted. Those that move no data do not retry.
 */
public final class TransferClient implements AutoCloseable {
  private final Network network;
  private final Resources resources;
  private final Workshop workshop;
  private final @Nullable Enable ownEnable;
  private final @Nullable TransferMeters meters;

  /** For each piece of work: how to cancel it, and when it has let go. */
  private final Map<Runnable, CompletableFuture<Void>> running = new ConcurrentHashMap<>();

  private boolean closed;

  private TransferClient(Builder builder) {
    this.network = new Network("enable-client", builder.nativeTransport);
    this.resources = new Resources("enable-client-disk", builder.executor, network);
    Enable.Builder own = Enable.builder();
    if (builder.registry == null) {
      this.meters = null;
    } else {
      this.meters = MicrometerTransferMeters.ofClient(builder.registry);
      own.meterRegistry(builder.registry);
    }
    Enable enable = builder.enable != null ? builder.enable : own.build();
    this.ownEnable = builder.enable != null ? null : enable;
    int maxBufferBytes = builder.maxBufferBytes;
    List<String> congestionControls = builder.congestionControls;
    Dialling dialling =
        new Dialling(
            network,
            resources.pool,
            PathMemory.of(enable),
            () -> KernelLimits.ofThisHost().restrictedTo(maxBufferBytes, congestionControls),
            builder.sslContext,
            Shares.ofClient());
    this.workshop =
        new Workshop(
            network,
            resources.pool,
            dialling,
            Map.copyOf(builder.sites),
            null,
            Access.of(builder.credentials));
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Starts a transfer, and returns at once. */
  public Transfer start(TransferRequest request) {
    return start(request, new TransferListener() {});
  }

  /**
   * Starts a transfer that reports to a listener, and returns at once.
   *
   * @throws IllegalArgumentException if the sources lie in different places or share a name
   */
  public Transfer start(TransferRequest request, TransferListener listener) {
    return metered(
        request.sources().get(0),
        request.destinations().get(0),
        listener,
        heard -> start(new RunningTransfer(workshop, request, heard)));
  }

  private Transfer metered(
      @Nullable Location source,
      @Nullable Location destination,
      TransferListener listener,
      Function<TransferListener, Transfer> starter) {
    return meters == null
        ? starter.apply(listener)
        : MeteredListener.start(meters, source, destination, listener, starter);
  }

  private Transfer start(StreamTransfer transfer) {
    track(transfer.start(), transfer::cancel);
    return transfer;
  }

  private synchronized Transfer start(RunningTransfer transfer) {
    checkOpen();
    track(transfer.start(), transfer::cancel);
    return transfer;
  }

  /** As the other {@code upload}, with default options and no listener. */
  public Transfer upload(InputStream in, Location destination) {
    return upload(in, destination, UnaryOperator.identity(), new TransferListener() {});
  }

  /**
   * Starts to make a file of all that a stream gives, and returns at once. The file gets its name
   * when the stream has ended and its CRC is right. A failure, of the stream too, is the result's
   * {@code error}, and leaves nothing behind; it cannot be resumed.
   *
   * <p>The stream is read on a thread of the transfer's own, and left open. A read that blocks does
   * not delay a cancellation, and may so outlast the transfer.
   *
   * @param options sets any of encryption, streams, buffer, rate limit, deadline, time to retry,
   *     trace, file mode (by default 0644) and what happens if the file exists; the rest has no
   *     effect
   * @throws IllegalArgumentException if the destination is written as a directory
   */
  public synchronized Transfer upload(
      InputStream in,
      Location destination,
      UnaryOperator<TransferRequest> options,
      TransferListener listener) {
    checkOpen();
    return metered(
        null,
        destination,
        listener,
        heard -> start(StreamTransfer.upload(workshop, in, destination, options, heard)));
  }

  /** As the other {@code download}, with default options and no listener. */
  public Transfer download(Location source, OutputStream out) {
    return download(source, out, UnaryOperator.identity(), new TransferListener() {});
  }

  /**
   * Starts to write a file to a stream, and returns at once. It reads as a {@link RemoteFile} does.
   * A failure, of the stream too, is the result's {@code error}; what was written before it is a
   * true beginning of the file.
   *
   * <p>The stream is written on a thread of the transfer's own, flushed, and left open. A write
   * that blocks does not delay a cancellation, and may so outlast the transfer.
   *
   * @param options sets any of encryption, streams, buffer, rate limit, deadline, time to retry and
   *     trace; the rest has no effect
   */
  public synchronized Transfer download(
      Location source,
      OutputStream out,
      UnaryOperator<TransferRequest> options,
      TransferListener listener) {
    checkOpen();
    return metered(
        source,
        null,
        listener,
        heard -> start(StreamTransfer.download(workshop, source, out, options, heard)));
  }

  /**
   * Opens a regular file for reading, at a site or on this host. It keeps its connections until it
   * or the client is closed. Blocks until one of the site's hosts has answered, or all have failed.
   */
  public RemoteFile open(Location location) throws TransferException {
    return open(location, UnaryOperator.identity());
  }

  /**
   * As the other {@code open}.
   *
   * @param options sets any of encryption, streams, buffer, time to retry and trace
   */
  public RemoteFile open(Location location, UnaryOperator<TransferRequest> options)
      throws TransferException {
    FileOpening opening;
    synchronized (this) {
      checkOpen();
      opening = new FileOpening(workshop, location, options);
      track(opening.released(), opening::cancel);
    }
    return opening.await();
  }

  /**
   * Says how a replication would go and how long it would take. It lists every site and measures
   * the paths that it needs, but moves no file.
   *
   * @throws IllegalArgumentException if the request is no replication
   */
  public ReplicationPlan plan(TransferRequest request) throws TransferException {
    if (request.operation() != TransferRequest.Operation.REPLICATE) {
      throw new IllegalArgumentException(
          "only a replication has a plan; make any other request a dry run");
    }
    CompletableFuture<ReplicationPlan> plan = new CompletableFuture<>();
    Transfer planning = start(RunningTransfer.planning(workshop, request, plan::complete));
    try {
      planning.result().get().orThrow();
    } catch (InterruptedException e) {
      planning.cancel();
      throw Failures.interrupted();
    } catch (ExecutionException e) {
      throw Failures.from(e);
    }
    return plan.join();
  }

  /**
   * A load test: asks a source for the ranges that a trace recorded, each at its time, and drops
   * the data. Blocks until all have come, and fails with the first that does.
   *
   * @param source where the trace's paths start, which is usually a site's root
   * @param speed 1 keeps the recorded pace, 2 doubles it, and infinity asks for all at once
   * @param options sets any of encryption, streams, buffer and another trace
   * @throws IllegalArgumentException if the speed is not positive
   */
  public ReplayResult replay(
      Path trace, Location source, double speed, UnaryOperator<TransferRequest> options)
      throws IOException {
    if (!(speed > 0)) {
      throw new IllegalArgumentException("a replay's speed must be positive, not " + speed);
    }
    RecordedRequests requests = RecordedRequests.read(trace);
    TransferRequest request = options.apply(TransferRequest.copy(source, source));
    request.trace().ifPresent(next -> TraceWriter.checkApart(next, trace));
    Replay replay;
    synchronized (this) {
      checkOpen();
      replay = new Replay(workshop, requests, source, speed, request);
      track(replay.released(), replay::cancel);
    }
    return replay.await();
  }

  /**
   * Finds what limits the path to a site, in both directions. It fills the path with noise for up
   * to half a minute a run, and leaves no file, setting or remembered measurement behind.
   */
  public Diagnosis diagnose(DiagnosisRequest request) throws TransferException {
    Examination examination;
    synchronized (this) {
      checkOpen();
      examination = new Examination(workshop, request);
      track(examination.released(), examination::cancel);
    }
    try (examination) {
      return examination.run();
    }
  }

  /**
   * Checks this host's TCP settings against a path with this round trip and rate. It sends nothing,
   * so the untuned rates are computed, and the others are empty.
   *
   * @throws IllegalArgumentException if either is not above 0, or is beyond any real path
   */
  public static Diagnosis diagnoseHost(Duration rtt, long bytesPerSecond) throws TransferException {
    return Examination.ofThisHost(new HostCheck(rtt, bytesPerSecond));
  }

  /** Describes a file, directory or link; fails as {@code NOT_FOUND} if there is none. */
  public FileInfo stat(Location location) throws TransferException {
    try (Errand errand = errand(location)) {
      return errand.stat();
    }
  }

  /**
   * Lists a directory, unsorted, with paths relative to it; or a file, under its name. The consumer
   * runs on the calling thread. A directory that cannot be read fails the call after all else has
   * been listed.
   */
  public void list(Location location, boolean recursive, Consumer<FileInfo> consumer)
      throws TransferException {
    try (Errand errand = errand(location)) {
      errand.list(recursive, consumer);
    }
  }

  /** Removes a file, a link or an empty directory; if recursive, a directory with all in it. */
  public void delete(Location location, boolean recursive) throws TransferException {
    try (Errand errand = errand(location)) {
      errand.delete(recursive);
    }
  }

  /** Makes a directory and its parents, unless it exists. */
  public void createDirectory(Location location) throws TransferException {
    try (Errand errand = errand(location)) {
      errand.createDirectories();
    }
  }

  /** Computes a checksum where the file lies, however long that takes. In lower-case hex. */
  public String checksum(Location location, ChecksumAlgorithm algorithm) throws TransferException {
    try (Errand errand = errand(location)) {
      return errand.checksum(algorithm);
    }
  }

  Set<String> siteNames() {
    return workshop.sites().keySet();
  }

  synchronized Errand errand(Location location) {
    checkOpen();
    Errand errand = new Errand(workshop, location);
    track(errand.released(), errand::cancel);
    return errand;
  }

  private void track(CompletableFuture<Void> released, Runnable cancel) {
    running.put(cancel, released);
    released.thenRun(() -> running.remove(cancel));
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("this TransferClient is closed");
    }
  }

  /**
   * Cancels what is under way, waits for it to let go, and frees the client's threads. Not to be
   * called from a listener or a listing's consumer.
   */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    for (Runnable cancel : running.keySet()) {
      cancel.run();
    }
    for (CompletableFuture<Void> released : running.values()) {
      released.join();
    }
    network.close();
    workshop.dialling().close();
    resources.close();
    if (ownEnable != null) {
      ownEnable.close();
    }
  }

  /**
   * Sets up a client. Not thread-safe. Building touches neither network nor disk. What it is given
   * is left open.
   */
  public static final class Builder {
    private final Map<String, Site> sites = new HashMap<>();
    private @Nullable Enable enable;
    private @Nullable Executor executor;
    private @Nullable MeterRegistry registry;
    private @Nullable SSLContext sslContext;
    private List<String> congestionControls = List.of();
    private Credentials credentials = Credentials.none();
    private int maxBufferBytes;
    private boolean nativeTransport = true;

    private Builder() {}

    /** Adds a site, in place of any of its name. */
    public Builder site(Site site) {
      sites.put(site.name(), site);
      return this;
    }

    /** Where paths are remembered. By default that is in memory, for the client's life. */
    public Builder enable(Enable enable) {
      this.enable = requireNonNull(enable);
      return this;
    }

    /**
     * The threads for work that blocks on disks. It must queue a task, not reject or run it in
     * place.
     */
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor);
      return this;
    }

    /**
     * Counts transfers in this registry; and advice, unless the client is given an {@link #enable}.
     */
    public Builder meterRegistry(MeterRegistry registry) {
      this.registry = requireNonNull(registry);
      return this;
    }

    /** Trusts servers by this context and their host names, not by the key that a token pins. */
    public Builder sslContext(SSLContext sslContext) {
      this.sslContext = requireNonNull(sslContext);
      return this;
    }

    /** What to show to the servers that URLs name, and whom to trust there. By default, none. */
    public Builder credentials(Credentials credentials) {
      this.credentials = requireNonNull(credentials);
      return this;
    }

    /** The TCP congestion controls that may be used. By default, all that the kernel permits. */
    public Builder congestionControls(List<String> names) {
      this.congestionControls = List.copyOf(names);
      return this;
    }

    /** The largest socket buffer that may be requested, above 0. By default, the kernel's limit. */
    public Builder maxBufferBytes(int bytes) {
      this.maxBufferBytes = Resources.checkedBufferBytes(bytes);
      return this;
    }

    /** Whether epoll and BoringSSL are used where they are present, as they are by default. */
    public Builder nativeTransport(boolean allowed) {
      this.nativeTransport = allowed;
      return this;
    }

    public TransferClient build() {
      return new TransferClient(this);
    }
  }
}
