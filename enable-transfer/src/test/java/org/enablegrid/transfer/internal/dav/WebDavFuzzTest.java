package org.enablegrid.transfer.internal.dav;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.junit.jupiter.params.provider.MethodSource;

/** The paths, headers and XML of WebDAV requests. */
class WebDavFuzzTest {
  private static final FileInfo FILE =
      FileInfo.of(FilePath.of("a"), FileInfo.Kind.FILE, 100, Instant.EPOCH, 0644);

  static Stream<byte[]> seeds() {
    return Stream.of(
            "https://a:1/b%20c/./\u00e9?d",
            "bytes=0-9, 90-, -5",
            "adler32=1a2b;q=0.5, md5=AAAA, sha-256;q=1",
            "<?xml version='1.0'?><propfind xmlns='DAV:'><prop><getetag/><x:y xmlns:x='a&amp;'/>"
                + "</prop></propfind>")
        .map(text -> text.getBytes(ISO_8859_1));
  }

  @MethodSource("seeds")
  @FuzzTest
  void staysInsideTheRootAndTheFileAndIsAnsweredInXml(byte[] input) throws XMLStreamException {
    String text = new String(input, ISO_8859_1);
    for (Range range : ByteRanges.parse(text, FILE.sizeBytes()).orElse(List.of())) {
      assertThat(range.end()).isBetween(range.offset() + 1, FILE.sizeBytes());
    }
    try {
      FilePath path = RequestPaths.decode(text);
      assertThat(RequestPaths.decode(RequestPaths.encode(path, false))).isEqualTo(path);
    } catch (IllegalArgumentException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
    try {
      HttpHeaders headers = new DefaultHttpHeaders().set("Want-Digest", text).set("Digest", text);
      InstanceDigest.wanted(headers);
      InstanceDigest.claimed(headers).forEach(InstanceDigest::format);
    } catch (IllegalArgumentException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
    StringBuilder answer = new StringBuilder(MultiStatusXml.OPENING);
    try {
      PropertyQuery.parse(input).describe(FILE, answer);
    } catch (IllegalArgumentException refused) {
      return;
    }
    XMLStreamReader xml =
        PropertyQuery.enter((answer + MultiStatusXml.CLOSING).getBytes(UTF_8), "multistatus");
    while (xml.hasNext()) {
      xml.next();
    }
  }
}
