package org.enablegrid.transfer.internal.remote.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.enablegrid.transfer.model.FilePath;
import org.junit.jupiter.params.provider.MethodSource;

/** What a web server answers: index pages, PROPFIND's XML and headers. */
class WebListingFuzzTest {
  private static final Url DIRECTORY = Url.of(URI.create("https://data.example/top/"));

  static Stream<byte[]> seeds() {
    return Stream.of(
            "<title>Index of /top</title><a href=\"../\">..</a><a href='a%20b/'>a</a>",
            "<multistatus xmlns='DAV:'><response><href>/top/</href><collection/></response>"
                + "<response><href>http://a/top/b%</href><getcontentlength>5</getcontentlength>"
                + "<getetag>W/\"1\"</getetag></response></multistatus>",
            "bytes 0-9/10",
            "Thu, 01 Jan 2026 12:00:00 GMT",
            "//other.example:8443/top/?a=b")
        .map(text -> text.getBytes(ISO_8859_1));
  }

  @MethodSource("seeds")
  @FuzzTest
  void namesOnlyChildrenOfTheDirectory(byte[] input) {
    for (FilePath name : IndexPage.parse(DIRECTORY, input).orElse(Map.of()).keySet()) {
      assertThat(name.name()).isEqualTo(name).isNotEqualTo(FilePath.ROOT);
    }
    try {
      for (MultiStatus.Entry child :
          MultiStatus.childrenOf(DIRECTORY.file(), MultiStatus.parse(input))) {
        assertThat(child.path().parent()).isEqualTo(DIRECTORY.file());
      }
    } catch (XMLStreamException | IllegalArgumentException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
    readAsHeaders(new String(input, ISO_8859_1).replaceAll("\\p{Cntrl}", "").strip());
  }

  private static void readAsHeaders(String value) {
    HttpHeaders headers = new DefaultHttpHeaders();
    List.of("Location", "Content-Range", "Content-Length", "Last-Modified", "Retry-After")
        .forEach(name -> headers.set(name, value));
    FilePath top = DIRECTORY.file();
    Reply reply = new Reply(new Request("GET", top), DIRECTORY.at(top), 301, headers, new byte[0]);
    reply.addsSlash();
    reply.modified();
    reply.retryAfter();
    reply.part().ifPresent(part -> assertThat(part.offset()).isNotNegative());
    assertThat(reply.contentBytes()).isGreaterThanOrEqualTo(-1);
  }
}
