package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.Enable;

/** What a command has of the world around it. */
record Context(Environment environment, Console console, Interruption interruption) {
  SiteStore sites() {
    return new SiteStore(environment);
  }

  /** The user's configuration, which need not exist. */
  Config config() throws IOException {
    Path file = environment.configFile();
    return Files.exists(file) ? Config.read(file, environment) : Config.empty();
  }

  /** The adviser, with the user's cache. Closing it saves the cache. */
  Enable openEnable() throws IOException {
    return enableBuilder().build();
  }

  Enable.Builder enableBuilder() throws IOException {
    Enable.Builder builder = Enable.builder().cacheFile(environment.cacheFile());
    Config config = config();
    if (!config.isEmpty()) {
      AdviceKeys.configure(builder, config);
    }
    return builder;
  }
}
