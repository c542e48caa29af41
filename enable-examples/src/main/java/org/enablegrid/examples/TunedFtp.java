package org.enablegrid.examples;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.net.ftp.FTP;
import org.apache.commons.net.ftp.FTPClient;
import org.enablegrid.Enable;
import org.enablegrid.TunedSockets;

/** Downloads by anonymous FTP with Commons Net, which one line makes network-aware. */
public final class TunedFtp {
  private TunedFtp() {}

  /** Takes an {@code ftp://} URL and a local file. */
  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      throw new IllegalArgumentException("give URL FILE");
    }
    try (Enable enable = Enable.create()) {
      download(enable, URI.create(args[0]), Path.of(args[1]));
    }
  }

  static void download(Enable enable, URI url, Path file) throws IOException {
    FTPClient ftp = new FTPClient();
    ftp.setSocketFactory(TunedSockets.factory(enable)); // The one line.

    ftp.connect(url.getHost(), url.getPort() < 0 ? FTP.DEFAULT_PORT : url.getPort());
    try (OutputStream out = Files.newOutputStream(file)) {
      ftp.enterLocalPassiveMode();
      if (!ftp.login("anonymous", "guest@")
          || !ftp.setFileType(FTP.BINARY_FILE_TYPE)
          || !ftp.retrieveFile(url.getPath(), out)) {
        throw new IOException(url + ": " + ftp.getReplyString().strip());
      }
    } finally {
      ftp.disconnect();
    }
  }
}
