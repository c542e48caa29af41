package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.Credentials;

/** Finds the user's credentials for URLs where the grid's other tools find them. */
final class GridCredentials {
  private static final int MAX_TOKEN_BYTES = 65_536;

  private final Environment environment;
  private final OptionalInt uid = effectiveUid();

  private GridCredentials(Environment environment) {
    this.environment = environment;
  }

  static Credentials of(Environment environment) {
    return new GridCredentials(environment).find();
  }

  private Credentials find() {
    Credentials found =
        Credentials.none()
            .withBearerToken(this::tokenFor)
            .withHttpProxy(new HttpProxies(environment));
    String ssh = environment.get("EGRID_SSH").filter(text -> !text.isBlank()).orElse("ssh");
    found =
        found.withSsh(
            List.of(ssh.strip().split("\\s+", -1)),
            environment.get("EGRID_REMOTE").orElse("egrid"));
    found =
        named("X509_USER_PROXY")
            .or(() -> own(Path.of("/tmp"), "x509up_u"))
            .map(found::withX509Proxy)
            .orElse(found);
    found = named("SSL_CERT_FILE").map(found::withCaFile).orElse(found);
    return named("X509_CERT_DIR")
        .or(
            () ->
                Stream.of(
                        environment.userHome().resolve(".globus/certificates"),
                        Path.of("/etc/grid-security/certificates"))
                    .filter(Files::isDirectory)
                    .findFirst())
        .map(found::withCaDirectory)
        .orElse(found);
  }

  /**
   * A server can use a token that it is shown. So without a list of hosts, one that merely lies in
   * its usual place goes only to what the user calls storage. An empty list keeps it from all.
   */
  private String tokenFor(URI server) {
    String hosts = environment.variables().get("EGRID_TOKEN_HOSTS");
    if (hosts == null) {
      return token("davs".equalsIgnoreCase(server.getScheme()));
    }
    return new HostList(hosts).includes(server) ? token(true) : "";
  }

  /** WLCG Bearer Token Discovery. Files are read each time, as an agent may renew them. */
  private String token(boolean searches) {
    String direct = environment.get("BEARER_TOKEN").orElse("").strip();
    if (!direct.isEmpty()) {
      return checked(direct, "BEARER_TOKEN");
    }
    for (Optional<Path> file :
        List.of(
            named("BEARER_TOKEN_FILE"),
            named("XDG_RUNTIME_DIR")
                .flatMap(directory -> own(directory, "bt_u"))
                .filter(any -> searches),
            own(Path.of("/tmp"), "bt_u").filter(any -> searches))) {
      String token = file.map(GridCredentials::read).orElse("");
      if (!token.isEmpty()) {
        return token;
      }
    }
    return "";
  }

  private static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_TOKEN_BYTES + 1);
      if (bytes.length > MAX_TOKEN_BYTES) {
        throw new IllegalArgumentException(
            OsText.show(file)
                + " has more than the "
                + MAX_TOKEN_BYTES
                + " bytes that a token may have");
      }
      return checked(new String(bytes, UTF_8).replace("\uFEFF", "").strip(), OsText.show(file));
    } catch (IOException e) {
      throw new IllegalArgumentException(Failures.cannot("read", file, e).getMessage(), e);
    }
  }

  /** RFC 6750's b64token. */
  private static String checked(String token, String origin) {
    if (!token.matches("[A-Za-z0-9._~+/-]*=*")) {
      throw new IllegalArgumentException(origin + " holds something other than one bearer token");
    }
    return token;
  }

  private Optional<Path> named(String variable) {
    return environment.get(variable).map(environment::path);
  }

  /** Anyone can make a file in /tmp, and so lend us an identity. Only the user's own counts. */
  private Optional<Path> own(Path directory, String prefix) {
    if (uid.isEmpty()) {
      return Optional.empty();
    }
    Path file = directory.resolve(prefix + uid.getAsInt());
    return ownerOf(file).equals(uid) ? Optional.of(file) : Optional.empty();
  }

  private static OptionalInt effectiveUid() {
    OptionalInt linux = ownerOf(Path.of("/proc/self"));
    return linux.isPresent() ? linux : ownerOf(Path.of(System.getProperty("user.home")));
  }

  private static OptionalInt ownerOf(Path file) {
    try {
      return OptionalInt.of((Integer) Files.getAttribute(file, "unix:uid"));
    } catch (IOException | UnsupportedOperationException e) {
      return OptionalInt.empty();
    }
  }
}
