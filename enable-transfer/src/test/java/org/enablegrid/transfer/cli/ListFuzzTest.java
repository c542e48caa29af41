package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.junit.jupiter.params.provider.MethodSource;

/** Lists of files, receipts, manifests and lists of checksums. */
class ListFuzzTest {
  private static final Location TOP = Location.parse("site:top");
  private static final String MD5 = "0123456789abcdef".repeat(2);

  static Stream<byte[]> seeds() {
    return Stream.of(
            "# names\r\n/top/a\r\n\"b,c\"\r\n",
            "./a\0b\n\0",
            "{\"path\":\"a\\udcff\",\"outcome\":\"failed\",\"error\":{\"code\":\"x\"}}\n",
            "sep=;\nMD5;Source;Target\n" + MD5 + ";\"a\"\"\";b\n",
            "a\tb\nc\td\t" + MD5,
            "\\" + MD5 + " *a\\nb\nMD5 (c) = " + MD5)
        .map(text -> text.getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest
  void isASelectionOrRefusedInOneLine(byte[] input) throws IOException {
    FileList names = new FileList(TOP);
    read(input, names, () -> Selection.ALL.withPaths(names.paths()));
    ChecksumList sums = new ChecksumList(TOP);
    read(input, sums, () -> Selection.ALL.withChecksums(sums.checksums()));
    Manifest manifest = new Manifest(TOP, TOP, new ChecksumList(TOP));
    read(input, manifest, () -> manifest.applyTo(Selection.ALL));
  }

  private static void read(byte[] input, ListFile.Entries entries, Supplier<Selection> result)
      throws IOException {
    OutputStream nowhere = OutputStream.nullOutputStream();
    Console console =
        new Console(new ByteArrayInputStream(input), nowhere, new PrintStream(nowhere), false);
    Environment environment = new Environment(Map.of(), Path.of(""));
    try {
      ListFile.read("-", new Context(environment, console, new Interruption()), entries);
      result.get();
    } catch (UsageException | IllegalArgumentException refused) {
      String message = Failures.describe(refused);
      assertThat(message.chars().anyMatch(Character::isISOControl)).as(message).isFalse();
    }
  }
}
