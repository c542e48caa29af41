package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.enablegrid.transfer.testing.TestSite.there;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The calls that move no data, at a site and on this host. */
class OperationsTest extends SiteTest {
  @ParameterizedTest
  @CsvSource({
    "ADLER32, 091e01de",
    "CRC32C, e3069283",
    "MD5, 25f9e794323b453885f5181f1b624d0b",
    "SHA256, 15e2b0d3c33891ebb0f1ef609ec419420c20e320ce94c65fbc8c3312448eb225"
  })
  void checksumsHaveTheirPublishedCheckValues(ChecksumAlgorithm algorithm, String expected)
      throws IOException {
    for (Way way : List.of(Way.UP, Way.DOWN)) {
      Files.writeString(way.from(site).resolve("f"), "123456789");

      assertThat(client.checksum(way.source(site, "f"), algorithm)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"UP", "DOWN"})
  void directoriesAreMadeListedAndRemoved(Way way) throws IOException {
    client.createDirectory(way.source(site, "a/b"));
    Trees.write(way.from(site).resolve("a/b/f"), 7);
    Files.createSymbolicLink(way.from(site).resolve("a/link"), site.state);

    assertThat(list(way.source(site, "a"), false)).containsExactlyInAnyOrder("b", "link");
    assertThat(list(way.source(site, "a"), true)).containsExactlyInAnyOrder("b", "b/f", "link");
    assertThat(list(way.source(site, "a/b/f"), false)).containsExactly("f");
    assertThat(client.stat(way.source(site, "a/b/f")).sizeBytes()).isEqualTo(7);
    assertThatThrownBy(() -> client.delete(way.source(site, "a"), false))
        .hasMessageContaining("not empty");

    client.delete(way.source(site, "a"), true);

    assertThat(way.from(site)).isEmptyDirectory();
    assertThat(site.state.resolve("token")).exists();
    assertThatThrownBy(() -> list(way.source(site, "a"), false))
        .hasMessageContaining("from/a does not exist");
  }

  @Test
  void theRootIsNeverRemoved() throws IOException {
    Path file = Trees.write(site.root.resolve("f"), 1);

    assertThatThrownBy(() -> client.delete(there("/"), true)).isInstanceOf(TransferException.class);

    assertThat(file).exists();
  }

  private List<String> list(Location location, boolean recursive) throws TransferException {
    List<String> names = new ArrayList<>();
    client.list(location, recursive, info -> names.add(info.path().toString()));
    return names;
  }
}
