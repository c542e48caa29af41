package org.enablegrid.transfer;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Path;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.testing.TestSite;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For tests that need a plain site and a client of it. */
abstract class SiteTest {
  TestSite site;
  TransferClient client;

  @BeforeEach
  void startSite(@TempDir Path directory) throws IOException {
    site = new TestSite(directory);
    client = site.client();
  }

  @AfterEach
  void stopSite() throws Exception {
    site.close();
  }

  TransferResult run(TransferRequest request) {
    return client.start(request).result().join();
  }

  static TransferException failureOf(TransferResult result) {
    return catchThrowableOfType(TransferException.class, result::orThrow);
  }
}
