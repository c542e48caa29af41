package org.enablegrid.internal.net;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A site's long-lived key, which signs its tokens and its hosts' certificates. Thread-safe. */
public final class SiteIdentity {
  static final String KEY_FILE = "site.key";
  static final String TOKEN_FILE = "token";

  private final KeyPair key;
  private final InstantSource clock;
  private final TokenAuthority tokens;

  SiteIdentity(KeyPair key, InstantSource clock) {
    this(key, clock, new Revocations(null));
  }

  private SiteIdentity(KeyPair key, InstantSource clock, Revocations revocations) {
    this.key = key;
    this.clock = clock;
    this.tokens = new TokenAuthority(key, clock, revocations);
  }

  /**
   * Reads {@code site.key} in a state directory. The first use creates it, and beside it {@code
   * token}, which allows everything; only their owner can read them. {@code ca.pem} is the
   * certificate by which ordinary TLS clients trust the site. Processes that start at once agree on
   * one key.
   *
   * @throws IOException if the key cannot be written, is damaged, or has a newer format
   */
  public static SiteIdentity loadOrCreate(Path directory) throws IOException {
    Path keyFile = directory.resolve(KEY_FILE);
    if (!Files.exists(keyFile)) {
      SecretFiles.createIfAbsent(keyFile, SiteKeyFile.format(Certificates.newKey()));
    }
    Path revoked = directory.resolve(TokenLedger.REVOKED);
    if (Files.notExists(revoked, LinkOption.NOFOLLOW_LINKS) && Files.isWritable(directory)) {
      // Made by the server, so that it can list what any other user revokes.
      Files.createDirectories(revoked);
    }
    Revocations revocations = new Revocations(revoked);
    revocations.read();
    SiteIdentity site =
        new SiteIdentity(SiteKeyFile.read(keyFile), InstantSource.system(), revocations);
    if (!site.isPinnedBy(directory.resolve(TOKEN_FILE)) && Files.isWritable(directory)) {
      site.writeOwnerToken(directory);
    }
    Path authorityFile = directory.resolve("ca.pem");
    if (!site.isCertifiedBy(authorityFile) && Files.isWritable(directory)) {
      SecretFiles.replace(authorityFile, Certificates.authority(site.key, site.clock.instant()));
      // Unlike the rest, it is no secret.
      authorityFile.toFile().setReadable(true, false);
    }
    return site;
  }

  /** Passes if {@link #loadOrCreate} would, and writes nothing. */
  public static void check(Path directory) throws IOException {
    if (!Files.notExists(directory.resolve(KEY_FILE))) {
      SiteKeyFile.read(directory.resolve(KEY_FILE));
      TokenLedger.namesIn(directory.resolve(TokenLedger.REVOKED));
      return;
    }
    Path existing = directory.toAbsolutePath();
    while (Files.notExists(existing)) {
      existing = Objects.requireNonNull(existing.getParent());
    }
    if (!Files.isWritable(existing)) {
      throw new AccessDeniedException(existing.toString());
    }
  }

  /** A new site that is stored nowhere, and ends with this process. */
  public static SiteIdentity ephemeral() {
    return new SiteIdentity(Certificates.newKey(), InstantSource.system());
  }

  public TokenAuthority tokens() {
    return tokens;
  }

  /** TLS for one host of this site. */
  public ServerTls tls(Network network) {
    return tls(network, List.of(), null);
  }

  /**
   * As {@link #tls(Network)}, and takes over {@code publicTls}.
   *
   * @param hostNames what the host's certificate names, besides what the host knows of itself
   */
  public ServerTls tls(Network network, List<String> hostNames, @Nullable PublicTls publicTls) {
    return new ServerTls(network, key, tokens, clock, hostNames, publicTls);
  }

  void writeOwnerToken(Path directory) throws IOException {
    SecretFiles.replace(
        directory.resolve(TOKEN_FILE), tokens.mint(Grant.everything("owner")).secret() + "\n");
  }

  private boolean isCertifiedBy(Path authorityFile) {
    try (InputStream in = Files.newInputStream(authorityFile)) {
      return CertificateFactory.getInstance("X.509")
          .generateCertificate(in)
          .getPublicKey()
          .equals(key.getPublic());
    } catch (IOException | CertificateException missingOrDamaged) {
      return false;
    }
  }

  /** False if the token is missing or was left by an earlier key. One that we cannot read stays. */
  private boolean isPinnedBy(Path tokenFile) {
    try {
      return Token.parse(Files.readString(tokenFile)).pin().matches(key.getPublic());
    } catch (IOException | IllegalArgumentException unreadable) {
      return Files.exists(tokenFile);
    }
  }
}
