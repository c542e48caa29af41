package org.enablegrid.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;

/** Downloads a file or a tree from a site, and reports on the way. */
public final class EmbeddedTransfer {
  private EmbeddedTransfer() {}

  /** Takes the site's HOST[:PORT], its token's file, a path at the site and a local directory. */
  public static void main(String[] args) throws IOException {
    if (args.length != 4) {
      throw new IllegalArgumentException("give HOST[:PORT] TOKEN_FILE PATH DIRECTORY");
    }
    Site site = Site.of("source", args[0], Files.readString(Path.of(args[1])).strip());
    TransferRequest request =
        TransferRequest.copy(
            Location.of(site.name(), FilePath.of(args[2])),
            Location.of(Path.of(args[3])).asDirectory());

    try (TransferClient client = TransferClient.builder().site(site).build()) {
      TransferResult result = client.start(request, new Reporter()).result().join().orThrow();
      System.out.println(result.totals().filesCopied() + " files copied");
    }
  }

  /** Runs on a thread that also moves data, so it does little. */
  private static final class Reporter implements TransferListener {
    @Override
    public void progressed(Progress progress) {
      System.out.println(progress.bytesDone() + " of " + progress.bytesFound() + " bytes");
    }

    @Override
    public void fileEnded(FileResult file) {
      System.out.println(file.outcome() + " " + file.source());
    }

    @Override
    public void tuned(Tuning tuning) {
      System.out.println(tuning.streams() + " streams: " + tuning.reason());
    }
  }
}
