package org.enablegrid.internal.net;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What one port bears. docs/limits.md gives the reasons.
 *
 * @param strangerBytes the memory of all {@link Strangers}
 * @param idle how long a connection may take to say what it wants
 */
record PortLimits(int connections, long strangerBytes, Duration idle) {
  private static final String OPEN_FILES = "Max open files";

  static PortLimits ofThisHeap() {
    long strangerBytes = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);
    return new PortLimits(8192, strangerBytes, Duration.ofSeconds(30));
  }

  /** Leaves a quarter of the process's descriptors for files. Reads Linux's /proc. */
  int connectionsThatFit(Path processLimits) {
    try {
      for (String line : Files.readAllLines(processLimits)) {
        if (line.startsWith(OPEN_FILES)) {
          String soft = line.substring(OPEN_FILES.length()).strip().split(" ", 2)[0];
          return (int) Math.min(connections, Long.parseLong(soft) / 4 * 3);
        }
      }
      return connections;
    } catch (IOException | NumberFormatException unknownOrUnlimited) {
      return connections;
    }
  }
}
