package org.enablegrid.transfer.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.enablegrid.model.Subnet;
import org.enablegrid.transfer.model.ServerGuards;

/** The options of {@code serve} that restrict a server. Each is a configuration key too. */
final class GuardKeys {
  private static final Duration DEFAULT_DRAIN_TIME = Duration.ofSeconds(20);

  private static final Setting<Boolean> READ_ONLY = new Setting<>("read-only", Choices::yesOrNo);
  private static final Setting<Boolean> REQUIRE_ENCRYPTION =
      new Setting<>("require-encryption", Choices::yesOrNo);
  private static final Setting<List<Subnet>> ALLOWED_NETWORKS =
      new Setting<>("allowed-networks", Setting::networks);
  private static final Setting<Long> MAX_RATE = new Setting<>("max-rate", GuardKeys::rate);
  private static final Setting<Long> MIN_FREE =
      new Setting<>("min-free", text -> Units.sizeBytes(Units.withUnit(text, "200G")));
  private static final Setting<Duration> DRAIN_TIME = new Setting<>("drain-time", Units::duration);
  private static final Setting<Path> AUDIT_LOG = new Setting<>("audit-log", OsText::toPath);

  static final List<Setting<?>> ALL =
      List.of(
          READ_ONLY,
          REQUIRE_ENCRYPTION,
          ALLOWED_NETWORKS,
          MAX_RATE,
          MIN_FREE,
          DRAIN_TIME,
          AUDIT_LOG);

  static final List<Option> OPTIONS =
      List.of(
          Option.flag("--read-only", "Change nothing under the root, whatever a token allows."),
          Option.flag("--require-encryption", "Refuse transfers whose data would be in the clear."),
          Option.value(
              "--allowed-networks",
              "NETWORKS",
              "Take connections only from these, such as 192.0.2.0/24,::1."),
          Option.value("--max-rate", "RATE", "Cap the sum of all transfers, in both directions."),
          Option.value("--min-free", "SIZE", "Write no file that would leave less space free."),
          Option.value(
              "--drain-time",
              "TIME",
              "Let transfers go on this long after SIGTERM; 20s by default."),
          Option.value(
              "--audit-log", "FILE", "Append the audit log here, with a line for every file."));

  private final Arguments arguments;
  private final Config config;

  GuardKeys(Arguments arguments, Config config) {
    this.arguments = arguments;
    this.config = config;
  }

  ServerGuards guards() {
    ServerGuards guards = ServerGuards.NONE;
    guards = get(READ_ONLY).map(guards::withReadOnly).orElse(guards);
    guards = get(REQUIRE_ENCRYPTION).map(guards::withEncryptionRequired).orElse(guards);
    guards = get(ALLOWED_NETWORKS).map(guards::withAllowedNetworks).orElse(guards);
    guards = get(MAX_RATE).map(guards::withMaxBytesPerSecond).orElse(guards);
    return get(MIN_FREE).map(guards::withMinFreeBytes).orElse(guards);
  }

  Duration drainTime() {
    return get(DRAIN_TIME).orElse(DEFAULT_DRAIN_TIME);
  }

  Optional<Path> auditLog(Environment environment) {
    return arguments
        .get(optionOf(AUDIT_LOG), environment::path)
        .or(() -> config.get(AUDIT_LOG).map(config::resolve));
  }

  private <T> Optional<T> get(Setting<T> setting) {
    Option option = optionOf(setting);
    return arguments
        .get(option, text -> setting.parser().apply(option.isFlag() ? "yes" : text))
        .or(() -> config.get(setting));
  }

  private static Option optionOf(Setting<?> setting) {
    return OPTIONS.stream()
        .filter(option -> option.name().equals("--" + setting.key()))
        .findFirst()
        .orElseThrow();
  }

  private static long rate(String text) {
    long bytesPerSecond = Units.bytesPerSecond(text);
    if (bytesPerSecond == 0) {
      throw new IllegalArgumentException(
          "a rate of 0 would move nothing; for no limit, leave it out");
    }
    return bytesPerSecond;
  }
}
