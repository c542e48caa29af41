package org.enablegrid.transfer.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The environment variables, and the places that they name.
 *
 * @param directory what relative paths start from; empty leaves them relative
 */
record Environment(Map<String, String> variables, Path directory) {
  /** The variable's value, unless it is unset or empty. */
  Optional<String> get(String name) {
    String value = variables.getOrDefault(name, "");
    return value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  boolean debug() {
    return !get("EGRID_DEBUG").orElse("0").equals("0");
  }

  /** The path that an argument names. */
  Path path(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("a path is empty; use . for this directory");
    }
    return directory.resolve(OsText.toPath(text));
  }

  Path userHome() {
    return path(get("HOME").orElse(System.getProperty("user.home")));
  }

  /** Holds every secret, since a server never serves this directory: its key, and sites' tokens. */
  Path stateDirectory() {
    return egridDirectory("XDG_STATE_HOME", ".local/state");
  }

  Path configFile() {
    return egridDirectory("XDG_CONFIG_HOME", ".config").resolve("config");
  }

  Path cacheFile() {
    return egridDirectory("XDG_CACHE_HOME", ".cache").resolve("paths.json");
  }

  private Path egridDirectory(String xdgVariable, String xdgDefault) {
    Optional<String> home = get("EGRID_HOME");
    if (home.isPresent()) {
      return path(home.get());
    }
    // The XDG specification says to ignore a relative path.
    String base = get(xdgVariable).orElse("");
    return (base.startsWith("/") ? path(base) : userHome().resolve(xdgDefault)).resolve("egrid");
  }
}
