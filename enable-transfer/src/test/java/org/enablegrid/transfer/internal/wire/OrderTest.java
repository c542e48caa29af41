package org.enablegrid.transfer.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.enablegrid.transfer.internal.plan.Reroute;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.Test;

class OrderTest {
  @Test
  void everyOptionOfARequestReachesTheSite() throws ReflectiveOperationException {
    Selection selection =
        Selection.ALL
            .withIncludes(List.of("*.root", "two\nlines"))
            .withExcludes(List.of("caf\udce9"))
            .withPaths(List.of(FilePath.of("x")))
            .withChecksums(Map.of(FilePath.of("x"), "0".repeat(32)))
            .withMinAge(Duration.ofHours(1))
            .withFollowLinks(true);
    TransferRequest request =
        TransferRequest.sync(Location.parse("a:run/."), Location.parse("b:in/"))
            .withSelection(selection)
            .withRecursive(false)
            .withEncryption(false)
            .withIfExists(IfExists.FAIL)
            .withByChecksum(true)
            .withDigests(true)
            .withStreams(3)
            .withBufferBytes(0)
            .withLimitBytesPerSecond(1)
            .withFileMode(0640)
            .withDirectoryMode(02750)
            .withDeadline(Duration.ofSeconds(9))
            .withRetryFor(Duration.ZERO);

    Order parsed =
        Order.parse(new Order("b", List.of(Site.of("a", "192.0.2.1", "grant")), request).toBytes());

    assertThat(parsed.request()).usingRecursiveComparison().isEqualTo(request);
    assertThat(parsed.peers().get(0).token().get()).isEqualTo("grant");
  }

  @Test
  void anOrderIsTheSameWithANewGrantButNotWithAnotherHost() {
    TransferRequest request = TransferRequest.copy(Location.parse("a:x"), Location.parse("b:y"));
    Order first = new Order("b", List.of(Site.of("a", "192.0.2.1", "old")), request);
    Order renewed = new Order("b", List.of(Site.of("a", "192.0.2.1", "new")), request);
    Order moved = new Order("b", List.of(Site.of("a", "192.0.2.2", "old")), request);

    assertThat(first.asksTheSameAs(renewed)).isTrue();
    assertThat(first.asksTheSameAs(moved)).isFalse();
  }

  @Test
  void aRerunWithOtherOptionsHasTheSameIdAndAnotherDestinationHasNot() {
    TransferRequest request = TransferRequest.copy(Location.parse("a:x"), Location.parse("b:y"));

    assertThat(Order.idOf(request.withStreams(2)))
        .isEqualTo(Order.idOf(request))
        .isNotEqualTo(Order.idOf(Reroute.to(request, Location.parse("b:z"))));
  }
}
