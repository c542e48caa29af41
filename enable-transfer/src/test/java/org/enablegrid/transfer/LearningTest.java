package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.enablegrid.Enable;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.Tuning;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;

/** Every transfer is a measurement, and the next one starts from it. */
class LearningTest extends SiteTest {
  private static final InetAddress HERE = InetAddress.getLoopbackAddress();

  private static Observation fullLink(Direction direction) {
    return Observation.of(HERE, HERE, direction, 100_000_000, Duration.ofSeconds(1))
        .withRtt(Duration.ofMillis(80))
        .withBottleneckBitsPerSecond(1_000_000_000);
  }

  private String firstReason(TransferClient with, Way way) throws IOException {
    Trees.write(way.from(site).resolve("f"), 3_000_000);
    List<Tuning> heard = new CopyOnWriteArrayList<>();
    TransferListener listener =
        new TransferListener() {
          @Override
          public void tuned(Tuning tuning) {
            heard.add(tuning);
          }
        };
    with.start(way.copy(site, "f", "").withLimitBytesPerSecond(6_000_000), listener)
        .result()
        .join()
        .orThrow();
    return heard.get(0).reason();
  }

  private TransferClient clientWith(Enable enable) throws IOException {
    return TransferClient.builder()
        .site(Site.of("site", "127.0.0.1:" + site.port(), site.token()))
        .enable(enable)
        .build();
  }

  @Test
  void anUnknownPathIsRememberedAfterItsFirstCopy() throws IOException {
    try (Enable enable = Enable.create();
        TransferClient learning = clientWith(enable)) {
      assertThat(firstReason(learning, Way.DOWN)).startsWith("a first choice");

      assertThat(enable.paths()).isNotEmpty();
    }
  }

  @Test
  void anUploadStartsFromTheClientsCache() throws IOException {
    try (Enable enable = Enable.create();
        TransferClient advised = clientWith(enable)) {
      enable.report(fullLink(Direction.SEND));

      assertThat(firstReason(advised, Way.UP)).startsWith("as advised");
    }
  }

  @Test
  void aDownloadStartsFromTheServersHistory() throws IOException {
    site.advice().report(fullLink(Direction.SEND));
    await().until(() -> site.advice().known(HERE, HERE, Direction.SEND).isPresent());

    assertThat(firstReason(client, Way.DOWN)).startsWith("as advised");
  }
}
