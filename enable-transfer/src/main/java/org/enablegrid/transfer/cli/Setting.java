package org.enablegrid.transfer.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.enablegrid.model.Subnet;

/**
 * A key of the configuration file. To add one, declare it and list it in the {@code ALL} of its
 * class.
 *
 * @param parser throws IllegalArgumentException with a clause that names the value and the remedy
 * @param repeats whether each of its lines counts, where otherwise they must agree
 */
record Setting<T>(String key, Function<String, T> parser, boolean repeats) {
  /** Complete it with {@link Config#resolve}. */
  static final Setting<Path> ROOT = new Setting<>("root", OsText::toPath);

  static final Setting<Integer> PORT = new Setting<>("port", Units::port);

  /** Stays text until a server starts, so that no other command waits for a name's look-up. */
  static final Setting<String> BIND = new Setting<>("bind", text -> text);

  static final Setting<Integer> FILE_MODE = new Setting<>("file-mode", Modes::file);
  static final Setting<Integer> DIRECTORY_MODE = new Setting<>("directory-mode", Modes::directory);
  static final Setting<List<String>> CONGESTION_CONTROL =
      new Setting<>("congestion-control", Setting::congestionControls);
  static final Setting<Integer> MAX_BUFFER = new Setting<>("max-buffer", Setting::maxBufferBytes);

  static final Setting<List<Subnet>> DIAL_NETWORKS =
      new Setting<>("dial-networks", Setting::networks);

  static final Setting<List<Integer>> SSH_PORTS = new Setting<>("ssh-ports", Setting::ports);

  static final Setting<Duration> KEEP_ABANDONED =
      new Setting<>("keep-abandoned", Setting::timeToKeep);

  static final List<Setting<?>> ALL =
      List.of(
          DIAL_NETWORKS,
          SSH_PORTS,
          KEEP_ABANDONED,
          ROOT,
          PORT,
          BIND,
          FILE_MODE,
          DIRECTORY_MODE,
          CONGESTION_CONTROL,
          MAX_BUFFER);

  /** The kernel's TCP_CA_NAME_MAX, less the NUL. */
  private static final int MAX_CONGESTION_NAME_CHARS = 15;

  private static final int MIN_BUFFER_BYTES = 4096;

  Setting(String key, Function<String, T> parser) {
    this(key, parser, false);
  }

  static <T> Setting<T> repeatable(String key, Function<String, T> parser) {
    return new Setting<>(key, parser, true);
  }

  private static List<String> congestionControls(String text) {
    List<String> names = Assignment.items(text.toLowerCase(Locale.ROOT));
    if (names.isEmpty() || !names.stream().allMatch(Setting::isCongestionName)) {
      throw new IllegalArgumentException(
          OsText.quote(text) + " is not a list of the kernel's names, such as 'bbr, cubic'");
    }
    return names;
  }

  static List<Subnet> networks(String text) {
    List<String> items = Assignment.items(text);
    if (items.isEmpty()) {
      throw new IllegalArgumentException(
          OsText.quote(text) + " names no network; write one as 192.0.2.0/24");
    }
    return items.stream().map(Subnet::parse).toList();
  }

  private static List<Integer> ports(String text) {
    String[] ends = text.split("-", 2);
    int first = Units.integer(TextFile.trim(ends[0]), 1, 65535);
    int last = Units.integer(TextFile.trim(ends[ends.length - 1]), first, 65535);
    return IntStream.rangeClosed(first, last).boxed().toList();
  }

  private static Duration timeToKeep(String text) {
    if (text.equalsIgnoreCase("forever")) {
      return ChronoUnit.FOREVER.getDuration();
    }
    Duration time = Units.duration(Units.withUnit(text, "7d"));
    if (time.toSeconds() < 1) {
      throw new IllegalArgumentException(
          OsText.quote(text) + " leaves no time to resume; give one such as 7d, or 'forever'");
    }
    return time;
  }

  private static boolean isCongestionName(String name) {
    return name.length() <= MAX_CONGESTION_NAME_CHARS
        && name.chars().allMatch(c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c)));
  }

  private static int maxBufferBytes(String text) {
    int bytes = Units.bufferBytes(text);
    if (bytes < MIN_BUFFER_BYTES) {
      throw new IllegalArgumentException(
          OsText.quote(text) + " is less than 4KiB; give a unit, as in 16MiB");
    }
    return bytes;
  }
}
