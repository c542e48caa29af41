package org.enablegrid.transfer.internal.remote.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import org.enablegrid.transfer.model.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GridTlsTest {
  @TempDir Path directory;

  @Test
  void theLibraryAddsNoSecurityProvider() throws IOException {
    Path proxy = Files.createFile(directory.resolve("proxy"));
    Credentials grid = Credentials.none().withX509Proxy(proxy).withCaDirectory(directory);

    assertThatThrownBy(() -> GridTls.identity(grid)).hasMessageContaining("Security.addProvider");
    assertThatThrownBy(() -> GridTls.trust(grid)).hasMessageContaining("Security.addProvider");
    assertThat(Security.getProvider("BC")).isNull();
  }

  @Test
  void theApplicationsOwnProviderIsEnough() throws IOException {
    Security.addProvider(new org.bouncycastle.jce.provider.BouncyCastleProvider());
    try {
      assertThat(GridTls.trust(Credentials.none().withCaDirectory(directory)))
          .isInstanceOf(Canl.DirectoryTrust.class);
    } finally {
      Security.removeProvider("BC");
    }
  }
}
