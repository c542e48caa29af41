package org.enablegrid.transfer.internal.diagnosis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.Finding;
import org.enablegrid.transfer.model.Tuning.Limit;

/** Turns the measurements of one or more runs into a diagnosis. */
public final class Judge {
  /** Both directions, measured once. */
  public record Run(Passage receive, Passage send) {}

  /**
   * How the two clocks differ.
   *
   * @param siteAheadMicros by how much the site's clock is ahead of ours
   * @param errorMicros the most by which that is wrong: half the round trip
   */
  public record Clocks(long siteAheadMicros, long errorMicros) {}

  /** Files' times are compared to the second at worst, and tokens expire by it. */
  private static final long SKEW_MICROS = 1_000_000;

  private static final int ASYMMETRY = 2;

  private Judge() {}

  public static Diagnosis of(List<Run> runs, Clocks clocks) {
    List<Fault> faults = commonTo(runs.stream().map(Judge::faults).toList());
    skew(clocks).ifPresent(faults::add);
    long rttMicros =
        runs.stream()
            .flatMap(run -> Stream.of(run.receive, run.send))
            .mapToLong(Passage::rttMicros)
            .filter(micros -> micros > 0)
            .min()
            .orElse(2 * clocks.errorMicros);
    return new Outcome(
        Duration.ofNanos(1000 * rttMicros),
        way(runs.stream().map(Run::receive).toList(), faults),
        way(runs.stream().map(Run::send).toList(), faults),
        List.copyOf(faults),
        runs.stream().flatMap(Judge::untested).distinct().toList());
  }

  private static List<Fault> faults(Run run) {
    List<Fault> faults = new ArrayList<>(HandshakeCheck.faults(run.receive, run.send));
    faults.addAll(new PassageCheck(run.receive).faults());
    faults.addAll(new PassageCheck(run.send).faults());
    narrower(run.receive, run.send)
        .or(() -> narrower(run.send, run.receive))
        .ifPresent(faults::add);
    return faults;
  }

  /** What over half of the runs found, in the words of the first. */
  private static List<Fault> commonTo(List<List<Fault>> runs) {
    List<Fault> all = runs.stream().flatMap(List::stream).toList();
    List<Fault> common = new ArrayList<>();
    for (Fault fault : all) {
      if (common.stream().noneMatch(fault::isSameAs)
          && 2 * all.stream().filter(fault::isSameAs).count() > runs.size()) {
        common.add(fault);
      }
    }
    return common;
  }

  private static Optional<Fault> narrower(Passage slow, Passage fast) {
    if (!new Limits(slow).advised().is(Limit.LINK)
        || ASYMMETRY * slow.bestBytesPerSecond() >= fast.bestBytesPerSecond()) {
      return Optional.empty();
    }
    return Optional.of(
        Fault.of(
                Finding.Code.ASYMMETRIC_PATH,
                Finding.Host.PATH,
                ("the link from " + Words.host(slow.sender().host()) + " is full at ")
                    + Words.rate(slow.bestBytesPerSecond())
                    + (", and the other way carries " + Words.rate(fast.bestBytesPerSecond())),
                "unless the line is sold that way, compare tracepath from both ends for a"
                    + " different route, and look for a rate limit or other traffic")
            .in(slow.direction()));
  }

  /** Two clocks cannot tell which of them is wrong. */
  private static Optional<Fault> skew(Clocks clocks) {
    long micros = Math.abs(clocks.siteAheadMicros);
    if (micros - clocks.errorMicros <= SKEW_MICROS) {
      return Optional.empty();
    }
    return Optional.of(
        Fault.of(
            Finding.Code.CLOCK_SKEW,
            Finding.Host.REMOTE,
            ("the site's clock is " + Words.time(micros))
                + (clocks.siteAheadMicros > 0 ? " ahead of" : " behind")
                + (" this host's, give or take " + Words.time(clocks.errorMicros)),
            "run 'timedatectl set-ntp true' on the host where timedatectl shows no synchronised"
                + " clock"));
  }

  private static Stream<String> untested(Run run) {
    return Stream.of(run.send.sender(), run.send.receiver())
        .filter(end -> !end.disk().problem().isEmpty())
        .map(end -> "the disk of " + Words.host(end.host()) + ": " + end.disk().problem());
  }

  private static Outcome.Way way(List<Passage> runs, List<Fault> faults) {
    Direction direction = runs.get(0).direction();
    long[] throughDisks =
        runs.stream().mapToLong(Passage::throughDisksBytesPerSecond).filter(it -> it > 0).toArray();
    boolean fixable = faults.stream().anyMatch(fault -> fault.slows(direction));
    return new Outcome.Way(
        trial(runs, Passage::untuned, Limits::untuned),
        Optional.of(trial(runs, Passage::advised, Limits::advised)),
        throughDisks.length == 0
            ? Optional.empty()
            : Optional.of(Spread.of(Arrays.stream(throughDisks))),
        fixable
            ? OptionalLong.of(
                Spread.of(runs.stream().mapToLong(Judge::mended)).medianBitsPerSecond())
            : OptionalLong.empty(),
        fixable && runs.stream().noneMatch(Judge::metTheCeiling));
  }

  private static boolean metTheCeiling(Passage run) {
    Limits.Reason advised = new Limits(run).advised();
    return advised.is(Limit.LINK) || advised.is(Limit.RATE_LIMIT);
  }

  /** With nothing in its way, one stream carries what tuned ones have shown the path to carry. */
  private static long mended(Passage run) {
    long carried =
        (long) (run.bestBytesPerSecond() * HandshakeCheck.gainOfFullPackets(run.untuned()));
    return run.maxBytesPerSecond() > 0 ? Math.min(carried, run.maxBytesPerSecond()) : carried;
  }

  /** The limit is the one that most runs met. */
  private static Diagnosis.Trial trial(
      List<Passage> runs, Function<Passage, Flow> flow, Function<Limits, Limits.Reason> inMemory) {
    List<Limits.Reason> reasons = new ArrayList<>();
    for (Passage run : runs) {
      PassageCheck check = new PassageCheck(run);
      reasons.add(
          check.disksHoldBack(flow.apply(run))
              ? Limits.Reason.of(Limit.DISK, check.disks().get(0).evidence())
              : inMemory.apply(new Limits(run)));
    }
    List<Optional<Limit>> limits = reasons.stream().map(Limits.Reason::limit).toList();
    int typical =
        limits.indexOf(
            Collections.max(limits, Comparator.comparing(it -> Collections.frequency(limits, it))));
    return new Outcome.Tried(
        Spread.of(runs.stream().map(flow).mapToLong(Flow::bytesPerSecond)),
        flow.apply(runs.get(typical)).streams(),
        limits.get(typical),
        reasons.get(typical).evidence());
  }
}
