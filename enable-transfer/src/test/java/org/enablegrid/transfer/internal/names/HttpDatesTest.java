package org.enablegrid.transfer.internal.names;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class HttpDatesTest {
  @Test
  void aLongTextIsIgnoredLikeAnyOtherThatIsNoDate() {
    assertThat(HttpDates.parse("Thu, 01 Jan 1970 00:00:00 GMT")).contains(Instant.EPOCH);
    assertThat(HttpDates.parse("x".repeat(64))).isEmpty();
    assertThat(HttpDates.parse("x".repeat(65))).isEmpty();
  }
}
