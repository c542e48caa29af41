package org.enablegrid.transfer.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.Test;

class RerouteTest {
  private static final Location A = Location.parse("a:x");
  private static final Location B = Location.parse("b:y");
  private static final Location C = Location.parse("c:z");

  /** Between them they set every option. Some cannot share a request. */
  private static final List<TransferRequest> SAMPLES =
      List.of(
          TransferRequest.sync(A, C).withDeletion(TransferRequest.Deletion.FORCED),
          TransferRequest.copy(List.of(A, C), B).withRemoveSource(true),
          TransferRequest.copy(A, B)
              .withAlso(List.of(C))
              .withViaClient(true)
              .withSelection(Selection.ALL.withExcludes(List.of("*.tmp")))
              .withByChecksum(true)
              .withDryRun(true)
              .withDigests(true)
              .withRecursive(false)
              .withEncryption(false)
              .withIfExists(IfExists.SKIP)
              .withStreams(3)
              .withBufferBytes(0)
              .withLimitBytesPerSecond(5)
              .withFileMode(0640)
              .withDirectoryMode(02750)
              .withDeadline(Duration.ofSeconds(7))
              .withRetryFor(Duration.ZERO)
              .withTrace(Path.of("trace")));

  @Test
  void keepsEveryOption() {
    for (TransferRequest sample : SAMPLES) {
      assertThat(Reroute.to(sample, sample.destination()))
          .usingRecursiveComparison()
          .isEqualTo(sample);
    }
  }

  @Test
  void theSamplesSetEveryOption() throws IllegalAccessException {
    TransferRequest plain = TransferRequest.copy(A, B);
    for (Field field : TransferRequest.class.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        field.setAccessible(true);
        Object unset = field.get(plain);
        assertThat(SAMPLES)
            .as(field.getName())
            .extracting(field.getName())
            .anyMatch(value -> !value.equals(unset));
      }
    }
  }

  @Test
  void changesOneEnd() {
    TransferRequest leg = Reroute.to(TransferRequest.replicate(A, List.of(B, C)), C);

    assertThat(leg.operation()).isEqualTo(TransferRequest.Operation.COPY);
    assertThat(leg.destinations()).containsExactly(C);
    assertThat(Reroute.from(leg, B).sources()).containsExactly(B);
  }
}
