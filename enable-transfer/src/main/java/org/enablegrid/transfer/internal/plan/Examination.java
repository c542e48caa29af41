package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.diagnosis.DiskSpeed;
import org.enablegrid.transfer.internal.diagnosis.FloodPlan;
import org.enablegrid.transfer.internal.diagnosis.Flow;
import org.enablegrid.transfer.internal.diagnosis.HostCheck;
import org.enablegrid.transfer.internal.diagnosis.HostFacts;
import org.enablegrid.transfer.internal.diagnosis.Judge;
import org.enablegrid.transfer.internal.diagnosis.Passage;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.local.SharedRate;
import org.enablegrid.transfer.internal.trace.ClockOffset;
import org.enablegrid.transfer.internal.trial.ThisHost;
import org.enablegrid.transfer.internal.trial.TrialEnd;
import org.enablegrid.transfer.internal.trial.TrialHost;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.DiagnosisRequest;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Finding.Host;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;
import org.enablegrid.transfer.storage.LocalStorage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the trials of a diagnosis one after another, for a caller who waits. */
public final class Examination implements AutoCloseable {
  /** What a session with advice has measured. */
  private record Advised(
      HostFacts sender,
      HostFacts receiver,
      DiskSpeed sendersDisk,
      Flow flow,
      Optional<Tuning.Limit> limit,
      long throughDisksBytesPerSecond) {}

  /**
   * Slow start must end in a trial's first half, and takes 7 round trips to fill 100 Mbit/s x 200
   * ms. With this, a run over such a path ends within 30 s.
   */
  private static final Duration TRIAL_TIME = Duration.ofSeconds(3);

  private static final int TRIAL_ROUND_TRIPS = 15;
  private static final int LONGEST_TRIAL_MILLIS = 15_000;

  /** The first waits for the handshake, and so says little. */
  private static final int CLOCK_EXCHANGES = 3;

  private static final int PACED_STREAMS = 4;

  /** Below this, the first windows of several streams would overflow a healthy queue. */
  private static final long LEAST_PACED_BYTES_PER_SECOND = 250_000;

  private static final Logger LOG = LoggerFactory.getLogger(Examination.class);

  private final Workshop workshop;
  private final DiagnosisRequest request;
  private final Site site;
  private final TransferRequest copy;
  private int trialMillis;
  private long siteMaxBytesPerSecond;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private TrialHost.@Nullable Disks disks;
  private FilePath localPath = FilePath.ROOT;

  /**
   * @throws IllegalArgumentException if the request names an unknown site
   */
  public Examination(Workshop workshop, DiagnosisRequest request) {
    Site whole = workshop.siteOf(request.remote()).orElseThrow();
    this.workshop = workshop;
    this.request = request;
    this.site = Site.of(whole.name(), whole.hosts().subList(0, 1), whole.token());
    this.trialMillis = (int) request.trialTime().orElse(TRIAL_TIME).toMillis();
    this.copy = TransferRequest.copy(request.remote(), request.remote());
  }

  /** Judges this host alone. Blocks. */
  public static Diagnosis ofThisHost(HostCheck check) throws TransferException {
    Optional<HostFacts.Tcp> tcp = ThisHost.tcp();
    if (tcp.isEmpty()) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "this host's TCP settings are not in /proc/sys/net/ipv4; name a site to measure against");
    }
    return check.of(tcp.get(), ThisHost.links());
  }

  /** Completes when the examination has been closed. */
  public CompletableFuture<Void> released() {
    return released;
  }

  /** Makes the waiting caller fail. Safe from any thread. */
  public void cancel() {
    stopped.completeExceptionally(Failures.clientClosed());
  }

  public Diagnosis run() throws TransferException {
    if (request.local().isPresent()) {
      openLocal(request.local().get());
    }
    ClockOffset clock = meet();
    if (request.trialTime().isEmpty()) {
      long rttMillis = 2 * clock.errorMicros() / 1000;
      long neededMillis = Math.min(LONGEST_TRIAL_MILLIS, TRIAL_ROUND_TRIPS * rttMillis);
      trialMillis = Math.max(trialMillis, (int) neededMillis);
    }

    List<Judge.Run> runs = new ArrayList<>();
    while (runs.size() < request.runs()) {
      Advised down = advised(Host.REMOTE, Host.LOCAL);
      Advised up = advised(Host.LOCAL, Host.REMOTE);
      runs.add(
          new Judge.Run(
              passage(Host.REMOTE, down, up.sendersDisk),
              passage(Host.LOCAL, up, down.sendersDisk)));
    }
    return Judge.of(runs, new Judge.Clocks(clock.aheadMicros(), clock.errorMicros()));
  }

  private void openLocal(Path given) throws TransferException {
    try {
      if (!Files.exists(given)) {
        throw Failures.notFound(Location.of(given));
      }
      Path path = given.toRealPath();
      LocalRoot root =
          Files.isDirectory(path)
              ? new LocalRoot(path, FilePath.ROOT)
              : LocalRoot.ofSource(Location.of(path));
      localPath = root.path();
      disks = new TrialHost.Disks(LocalStorage.open(root.directory()), (any, verbs) -> {});
    } catch (IOException e) {
      throw Failures.from(e);
    }
  }

  /**
   * Compares the clocks, learns the site's total rate, and refuses a mistyped path before any
   * trial.
   */
  private ClockOffset meet() throws TransferException {
    ClockOffset clock = new ClockOffset();
    try (TrialSession session = open(Terms.Flow.NONE, null)) {
      // A token that may not look there only leaves the disk untested.
      CompletableFuture<Boolean> missing =
          session
              .stat(pathAt(Host.REMOTE))
              .handle((info, failure) -> failure == null && info.isEmpty());
      for (int i = 0; i < CLOCK_EXCHANGES; i++) {
        long askedMicros = TrialHost.clockMicros();
        HostFacts facts = session.call(Host.REMOTE, TrialEnd::describe);
        clock.exchanged(askedMicros, facts.clockMicros(), TrialHost.clockMicros());
        siteMaxBytesPerSecond = facts.maxBytesPerSecond();
      }
      if (session.await(missing)) {
        throw Failures.notFound(request.remote());
      }
    }
    return clock;
  }

  /** From memory to memory, then through the disks on the same streams, which are up to speed. */
  private Advised advised(Host from, Host to) throws TransferException {
    Terms.Flow flow = from == Host.LOCAL ? Terms.Flow.FROM_DIALLER : Terms.Flow.TO_DIALLER;
    try (TrialSession session = open(flow, copy)) {
      // Asking starts each host's count of processor time.
      CompletableFuture<HostFacts> greeted = session.begin(Host.REMOTE, TrialEnd::describe);
      DiskSpeed disk = session.call(from, end -> end.gaugeDisk(pathAt(from), trialMillis / 2));
      session.await(greeted);
      session.call(Host.LOCAL, TrialEnd::describe);
      Flow memory = session.call(from, end -> end.flood(new FloodPlan(trialMillis, false, 0)));
      Optional<Tuning.Limit> limit = session.limit();
      CompletableFuture<HostFacts> sender = session.begin(from, TrialEnd::describe);
      CompletableFuture<HostFacts> receiver = session.begin(to, TrialEnd::describe);
      long throughDisks = throughDisks(session, from, to, disk);
      return new Advised(
          session.await(sender), session.await(receiver), disk, memory, limit, throughDisks);
    }
  }

  /** Uses what disks it can; 0 if neither. The gauges say why one could not be used. */
  private long throughDisks(TrialSession session, Host from, Host to, DiskSpeed sendersDisk)
      throws TransferException {
    CompletableFuture<Boolean> storing =
        session.begin(to, end -> end.store(pathAt(to)).handle((open, failure) -> failure == null));
    if (sendersDisk.readBytesPerSecond() == 0 && !session.await(storing)) {
      return 0;
    }
    long sent =
        session
            .call(from, end -> end.flood(new FloodPlan(trialMillis / 2, true, 0)))
            .bytesPerSecond();
    session.await(storing);
    long unstored = sendersDisk.readBytesPerSecond() > 0 ? sent : 0;
    return Math.min(
        sent, session.call(to, end -> end.endStore().exceptionally(failure -> unstored)));
  }

  private Passage passage(Host from, Advised advised, DiskSpeed receiversDisk)
      throws TransferException {
    Flow untuned = flood(from, copy.withStreams(1).withBufferBytes(0), trialMillis, 0);
    Optional<Flow> paced = Optional.empty();
    if (untuned.lostWithoutQueue() || advised.flow.lostWithoutQueue()) {
      long half =
          Math.max(untuned.capacityBytesPerSecond(), advised.flow.capacityBytesPerSecond()) / 2;
      int streams = (int) Math.max(1, Math.min(PACED_STREAMS, half / LEAST_PACED_BYTES_PER_SECOND));
      long each = Math.max(1, half / streams);
      paced = Optional.of(flood(from, copy.withStreams(streams), trialMillis * 2 / 3, each));
    }
    boolean sending = from == Host.LOCAL;
    Passage passage =
        new Passage(
            sending ? Direction.SEND : Direction.RECEIVE,
            new Passage.End(from, advised.sender, advised.sendersDisk),
            new Passage.End(sending ? Host.REMOTE : Host.LOCAL, advised.receiver, receiversDisk),
            untuned,
            advised.flow,
            advised.limit,
            paced,
            advised.throughDisksBytesPerSecond);
    LOG.debug("{}", passage);
    return passage;
  }

  /** On streams that no controller touches. */
  private Flow flood(Host from, TransferRequest streams, int millis, long pacedBytesPerSecond)
      throws TransferException {
    try (TrialSession session = open(Terms.Flow.NONE, streams)) {
      return session.call(
          from, end -> end.flood(new FloodPlan(millis, false, pacedBytesPerSecond)));
    }
  }

  private TrialSession open(Terms.Flow flow, @Nullable TransferRequest streams) {
    return new TrialSession(
        workshop, site, flow, streams, disks, new SharedRate(siteMaxBytesPerSecond), stopped);
  }

  private FilePath pathAt(Host host) {
    return host == Host.LOCAL ? localPath : request.remote().sitePath();
  }

  @Override
  public void close() {
    try {
      if (disks != null) {
        disks.storage().close();
      }
    } catch (IOException e) {
      LOG.debug("Could not close the local directory", e);
    } finally {
      released.complete(null);
    }
  }
}
