package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamCopyTest {
  @TempDir Path directory;

  @Test
  void copiesFromInputAndToOutput() throws IOException {
    try (LocalSite site = LocalSite.start(directory)) {
      Run up =
          Run.of(site.home(), new Interruption(), "hello", "cp", "--chmod", "0600", "-", "lab:f")
              .succeeds();
      assertThat(up.out()).startsWith("Copied 1 file, 5 B");
      assertThat(Trees.mode(site.root().resolve("f"))).isEqualTo("600");
      assertThat(site.egrid("cp", "--json", "--if-exists", "skip", "-", "lab:f").succeeds().json())
          .containsEntry("/files_kept", "1");

      Run down = site.egrid("cp", "lab:f", "-").succeeds();
      assertThat(down.out()).isEqualTo("hello");
      assertThat(down.err()).startsWith("Copied 1 file, 5 B");

      site.egrid("cp", "lab:f", "./-").succeeds();
      assertThat(site.egrid("cp", "-q", "./-", "-")).isEqualTo(new Run(0, "hello", ""));
    }
  }

  @Test
  void aQuietCopyStillNamesAHostThatItLeftOut() throws IOException {
    try (LocalSite site = LocalSite.start(directory);
        Socket refusing = new Socket()) {
      refusing.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0));
      String down = "127.0.0.1:" + refusing.getLocalPort();
      site.egrid("site", "add", "two", down + "," + site.host(), "--token-file", "server/token")
          .succeeds();
      Files.writeString(site.root().resolve("f"), "hello");

      assertThat(site.egrid("cp", "-q", "two:f", "-").succeeds().err()).contains(down);
      assertThat(site.egrid("cp", "-q", "two:f", "copy").succeeds().err()).contains(down);
    }
  }

  @Test
  void refusesWhatCannotWork() {
    Path home = directory.resolve("home");
    Run.of(home, "cp", "--json", "f", "-").fails(2, "--json cannot be used");
    Run.of(home, "cp", "-", "-").fails(2, "./-");
    Run.of(home, "cp", "a", "-", "d").fails(2, "exactly one file");
    Run.of(home, "cp", "-", "d/").fails(2, "a stream has no name");
    Run.of(home, "cp", "none", "-").fails(1, "does not exist");
  }

  @Test
  void inputThatEndsWithAnInterruptIsNotAFile() {
    Interruption interruption = new Interruption();
    interruption.request();
    Run.of(directory.resolve("home"), interruption, "half", "cp", "-", "f").fails(1, "interrupted");
    assertThat(directory.resolve("f")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"Broken pipe,0,''", "No space left,1,egrid: cannot write the output: No space left"})
  void onlyAReaderThatLeavesIsNoFailure(String problem, int exitCode, String said)
      throws IOException {
    Trees.write(directory.resolve("f"), 3_000_000);
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException(problem);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            write(0);
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            InputStream.nullInputStream(), broken, new PrintStream(err, true, UTF_8), false);
    Context context =
        new Context(Run.environment(directory.resolve("home")), console, new Interruption());

    assertThat(new Egrid(context).run(List.of("cp", "f", "-"))).isEqualTo(exitCode);
    assertThat(err.toString(UTF_8).strip()).isEqualTo(said);
  }
}
