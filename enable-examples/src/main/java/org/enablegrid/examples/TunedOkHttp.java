package org.enablegrid.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.enablegrid.Enable;
import org.enablegrid.TunedSockets;

/** Downloads with OkHttp, which one line makes network-aware. */
public final class TunedOkHttp {
  private TunedOkHttp() {}

  /** Takes an {@code http://} or {@code https://} URL and a local file. */
  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      throw new IllegalArgumentException("give URL FILE");
    }
    try (Enable enable = Enable.create()) {
      download(enable, args[0], Path.of(args[1]));
    }
  }

  static void download(Enable enable, String url, Path file) throws IOException {
    OkHttpClient http =
        new OkHttpClient.Builder()
            .socketFactory(TunedSockets.factory(enable)) // The one line.
            .build();

    try (Response response = http.newCall(new Request.Builder().url(url).build()).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException(url + ": HTTP " + response.code());
      }
      Files.copy(response.body().byteStream(), file, StandardCopyOption.REPLACE_EXISTING);
    } finally {
      // A connection reports when it is closed.
      http.connectionPool().evictAll();
    }
  }
}
