package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.FaultyProxy;
import org.enablegrid.transfer.testing.Recorder;
import org.enablegrid.transfer.testing.StripedSite;
import org.enablegrid.transfer.testing.TestGrid;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamTest {
  @TempDir Path directory;
  private TestSite site;

  @BeforeEach
  void start() throws IOException {
    site = new TestSite(directory);
  }

  @AfterEach
  void stop() throws Exception {
    site.close();
  }

  private static byte[] noise(int sizeBytes) {
    byte[] bytes = new byte[sizeBytes];
    new SplittableRandom(sizeBytes).nextBytes(bytes);
    return bytes;
  }

  /** Gives some megabytes, and then does what the test says in place of ending. */
  private static InputStream endingIn(Callable<Integer> end) {
    return new SequenceInputStream(
        new ByteArrayInputStream(noise(3_000_000)),
        new InputStream() {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            return read();
          }

          @Override
          public int read() throws IOException {
            try {
              return end.call();
            } catch (Exception e) {
              throw new IOException(e.getMessage(), e);
            }
          }
        });
  }

  @Test
  void aDownloadNamesEachHostThatItLeftOut() throws Exception {
    try (StripedSite stripes = new StripedSite(directory.resolve("stripes")).withHosts(3);
        TransferClient client = TransferClient.builder().site(stripes.named("all")).build()) {
      Files.write(stripes.root.resolve("f"), noise(1000));
      stripes.stop(0);
      stripes.stop(1);
      Recorder heard = new Recorder();
      OutputStream patient =
          new ByteArrayOutputStream() {
            @Override
            public void flush() throws IOException {
              try {
                TestGrid.await(() -> heard.bypassReasons.size() == 2);
              } catch (InterruptedException e) {
                throw new IOException(e);
              }
            }
          };

      TransferResult result =
          client
              .download(Location.parse("all:f"), patient, request -> request, heard)
              .result()
              .get(20, TimeUnit.SECONDS);

      assertThat(result.orThrow().bypassed().get(Location.parse("all:")))
          .contains(stripes.named("all").hosts().subList(0, 2));
    }
  }

  @ParameterizedTest
  @CsvSource({"0,false", "1,false", "70000001,false", "0,true", "1,true", "3000000,true"})
  void goesThereAndBack(int sizeBytes, boolean local) throws IOException {
    TransferClient client = site.client();
    Location file = local ? site.here("new/f") : TestSite.there("new/f");
    byte[] bytes = noise(sizeBytes);
    TransferResult up =
        client.upload(new ByteArrayInputStream(bytes), file).result().join().orThrow();
    ByteArrayOutputStream out = new ByteArrayOutputStream(sizeBytes);
    TransferResult down = client.download(file, out).result().join().orThrow();

    assertThat(Arrays.mismatch(out.toByteArray(), bytes)).isEqualTo(-1);
    assertThat(List.of(up.totals().bytesMoved(), down.totals().bytesMoved()))
        .containsOnly((long) sizeBytes);
    assertThat(Trees.names((local ? site.local : site.root).resolve("new"))).containsExactly("f");
  }

  @ParameterizedTest
  @CsvSource({"FLIP_A_BIT", "CUT"})
  void lostBlocksAreSentAgainFromMemory(FaultyProxy.Fate fate) throws IOException {
    byte[] bytes = noise(6_000_000);
    FaultyProxy.Script script =
        (number, offset, length) ->
            number > 0 && FaultyProxy.crosses(1_700_000, offset, length)
                ? fate
                : FaultyProxy.Fate.PASS;
    try (FaultyProxy proxy = new FaultyProxy(site.port(), script)) {
      site.client(proxy.port(), site.token())
          .upload(
              new ByteArrayInputStream(bytes),
              TestSite.there("f"),
              options -> options.withEncryption(false).withStreams(2),
              new TransferListener() {})
          .result()
          .join()
          .orThrow();
      assertThat(proxy.faults()).isPositive();
    }
    assertThat(Arrays.mismatch(Files.readAllBytes(site.root.resolve("f")), bytes)).isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void aFailedOrCancelledUploadLeavesOnlyTheOldFile(boolean local, boolean cancel)
      throws Exception {
    Path old = Trees.write((local ? site.local : site.root).resolve("d/f"), 10);
    CompletableFuture<Integer> end = new CompletableFuture<>();
    CountDownLatch stored = new CountDownLatch(1);
    Transfer transfer =
        site.client()
            .upload(
                endingIn(end::get),
                local ? site.here("d/f") : TestSite.there("d/f"),
                UnaryOperator.identity(),
                new TransferListener() {
                  @Override
                  public void progressed(Progress progress) {
                    if (progress.bytesMoved() == 3_000_000) {
                      stored.countDown();
                    }
                  }
                });
    stored.await();
    if (cancel) {
      transfer.cancel();
    } else {
      end.completeExceptionally(new IOException("the tape broke"));
    }

    assertThat(transfer.result().join().error().orElseThrow())
        .hasMessageContaining(cancel ? "cancelled" : "the tape broke");
    end.complete(-1);
    site.stop();
    assertThat(Trees.names(old.getParent())).containsExactly("f");
    assertThat(old).hasSize(10);
  }
}
