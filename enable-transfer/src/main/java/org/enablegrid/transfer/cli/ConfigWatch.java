package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.enablegrid.EnableServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies a configuration file's advice keys to a running server whenever the file changes. */
final class ConfigWatch {
  static final long POLL_MILLIS = 300;

  private static final Logger LOG = LoggerFactory.getLogger(ConfigWatch.class);

  private final Path file;
  private final Environment environment;
  private Optional<Path> prefixes = Optional.empty();
  private List<?> applied;
  private List<?> seen;

  /** Create it before the file is first read, so that no change is missed. */
  ConfigWatch(Path file, Environment environment) {
    this.file = file;
    this.environment = environment;
    applied = stamp(file);
    seen = applied;
  }

  /** Also watches the list of prefixes that a configuration names. */
  void include(Config config) {
    prefixes = config.get(AdviceKeys.ROUTED_PREFIXES).map(config::resolve);
  }

  void poll(EnableServer server) {
    List<Object> now = new ArrayList<>(stamp(file));
    prefixes.ifPresent(list -> now.addAll(stamp(list)));
    // An editor may have written only half, so a change must hold still for one poll.
    boolean due = now.equals(seen) && !now.equals(applied);
    seen = now;
    if (!due) {
      return;
    }
    applied = now;
    try {
      Config config = Config.read(file, environment);
      include(config);
      server.reconfigure(AdviceKeys.settings(config));
      LOG.info("applied the advice keys of {}", OsText.show(file));
    } catch (IOException | UsageException | IllegalArgumentException e) {
      LOG.warn("keeping the previous settings: {}", e.getMessage());
    }
  }

  private static List<?> stamp(Path path) {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      return Arrays.asList(now.fileKey(), now.lastModifiedTime(), now.size());
    } catch (IOException absent) {
      return List.of();
    }
  }
}
