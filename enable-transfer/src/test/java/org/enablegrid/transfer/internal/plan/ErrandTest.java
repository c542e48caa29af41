package org.enablegrid.transfer.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.enablegrid.internal.net.Network;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.model.Location;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ErrandTest {
  @Test
  @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aListingThatIsCancelledAsItOpensIsStillLetGo(@TempDir Path directory) {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Network network = new Network("test", false)) {
      Workshop workshop =
          new Workshop(network, new DiskPool(threads, network::loops), null, Map.of(), null);
      for (int round = 0; round < 20; round++) {
        Errand errand = new Errand(workshop, Location.of(directory));
        errand.cancel();

        assertThatThrownBy(() -> errand.list(true, entry -> {})).hasMessageContaining("closed");
        errand.close();

        assertThat(errand.released()).isDone();
      }
    } finally {
      threads.shutdown();
    }
  }
}
