package org.enablegrid.transfer.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PageTest {
  @Test
  void usersTextCannotLeaveItsElement() throws IOException {
    String markup = "</title></script><!--<img src=x>&%s";

    String html =
        new String(
            Page.load(PageTest.class, "sample").render(markup, Map.of(markup, markup)), UTF_8);

    assertThat(html)
        .contains("var uPlot=", "const sample", ".sample", "<p>Sample</p>")
        .contains("<title>&lt;/title>&lt;/script>&lt;!--&lt;img src=x>&amp;%s</title>")
        .doesNotContain("<img", "<!--");
    assertThat(html.split("</script", -1)).hasSize(3);
  }

  @Test
  void dataIsAsciiAndGapsAreNull() {
    assertThat(Json.write(Map.of("a", List.of(new double[] {1.5, Double.NaN}, "é", 7L, true))))
        .isEqualTo("{\"a\":[[1.5,null],\"\\u00E9\",7,true]}");
  }
}
