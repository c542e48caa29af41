package org.enablegrid.model;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A question about the path to one host. Immutable: each {@code with} method returns a copy. */
public final class AdviceRequest {
  private final String host;
  private final Direction direction;
  private final Duration deadline;
  private final @Nullable String token;
  private final long wantedBitsPerSecond;
  private final boolean refresh;
  private final List<String> fallbacks;
  private final @Nullable Abilities abilities;

  private AdviceRequest(
      String host,
      Direction direction,
      Duration deadline,
      @Nullable String token,
      long wantedBitsPerSecond,
      boolean refresh,
      List<String> fallbacks,
      @Nullable Abilities abilities) {
    this.host = host;
    this.direction = direction;
    this.deadline = deadline;
    this.token = token;
    this.wantedBitsPerSecond = wantedBitsPerSecond;
    this.refresh = refresh;
    this.fallbacks = fallbacks;
    this.abilities = abilities;
  }

  /**
   * Asks about receiving from a host, with a deadline of ten seconds.
   *
   * @param host a name or address, with the port of its Enable server unless that is 7171
   * @throws IllegalArgumentException if it is blank
   */
  public static AdviceRequest to(String host) {
    if (host.isBlank()) {
      throw new IllegalArgumentException("the host is empty; give a name or an address");
    }
    return new AdviceRequest(
        host.strip(), Direction.RECEIVE, Duration.ofSeconds(10), null, 0, false, List.of(), null);
  }

  /** Sets which way the data will flow. */
  public AdviceRequest withDirection(Direction direction) {
    return new AdviceRequest(
        host,
        requireNonNull(direction),
        deadline,
        token,
        wantedBitsPerSecond,
        refresh,
        fallbacks,
        abilities);
  }

  /** Sets how long to wait for a measurement, up to a day. One that ends later is still cached. */
  public AdviceRequest withDeadline(Duration deadline) {
    if (deadline.isNegative() || deadline.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException(
          "the deadline must be from zero to a day, not " + deadline);
    }
    return new AdviceRequest(
        host, direction, deadline, token, wantedBitsPerSecond, refresh, fallbacks, abilities);
  }

  /** Sets the site's token, which a server asks of callers outside the networks that it allows. */
  public AdviceRequest withToken(String token) {
    return new AdviceRequest(
        host,
        direction,
        deadline,
        requireNonNull(token),
        wantedBitsPerSecond,
        refresh,
        fallbacks,
        abilities);
  }

  /** Also asks whether this rate is likely to be met; see {@link Advice#outlook}. */
  public AdviceRequest withWantedBitsPerSecond(long rate) {
    return new AdviceRequest(
        host,
        direction,
        deadline,
        token,
        Checks.positive("wanted rate", rate),
        refresh,
        fallbacks,
        abilities);
  }

  /** Sets whether to measure the path again even if fresh figures are at hand. */
  public AdviceRequest withRefresh(boolean refresh) {
    return new AdviceRequest(
        host, direction, deadline, token, wantedBitsPerSecond, refresh, fallbacks, abilities);
  }

  /** Names other Enable servers at the host's site, to ask in turn if it does not answer itself. */
  public AdviceRequest withFallbackServers(List<String> servers) {
    return new AdviceRequest(
        host,
        direction,
        deadline,
        token,
        wantedBitsPerSecond,
        refresh,
        List.copyOf(servers),
        abilities);
  }

  /**
   * Asks on behalf of a program that can tune only so much. An override still has the last word.
   */
  public AdviceRequest withAbilities(Abilities abilities) {
    return new AdviceRequest(
        host,
        direction,
        deadline,
        token,
        wantedBitsPerSecond,
        refresh,
        fallbacks,
        requireNonNull(abilities));
  }

  /** Returns the host as given, with its port if any. */
  public String host() {
    return host;
  }

  /** Returns which way the data will flow. */
  public Direction direction() {
    return direction;
  }

  /** Returns how long to wait for a measurement. */
  public Duration deadline() {
    return deadline;
  }

  /** Returns the site's token, a secret. */
  public Optional<String> token() {
    return Optional.ofNullable(token);
  }

  /** Returns the rate whose prospect is asked for. */
  public OptionalLong wantedBitsPerSecond() {
    return Checks.ifPositive(wantedBitsPerSecond);
  }

  /** Returns whether to measure even if fresh figures are at hand. */
  public boolean refresh() {
    return refresh;
  }

  /** Returns the other servers at the host's site. */
  public List<String> fallbackServers() {
    return fallbacks;
  }

  /** Returns what the program can tune; empty if it can set each end as advised. */
  public Optional<Abilities> abilities() {
    return Optional.ofNullable(abilities);
  }
}
