package org.enablegrid.internal.net;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.InstantSource;

/** A site's long-lived key, which signs its tokens and its hosts' certificates. Thread-safe. */
public final class SiteIdentity {
  private final KeyPair key;
  private final InstantSource clock;
  private final TokenAuthority tokens;

  SiteIdentity(KeyPair key, InstantSource clock) {
    this.key = key;
    this.clock = clock;
    this.tokens = new TokenAuthority(key, clock);
  }

  /**
   * Reads {@code site.key} in a state directory. The first use creates it, and beside it {@code
   * token}, which allows everything; only their owner can read them. Processes that start at once
   * agree on one key.
   *
   * @throws IOException if the key cannot be written, is damaged, or has a newer format
   */
  public static SiteIdentity loadOrCreate(Path directory) throws IOException {
    Path keyFile = directory.resolve("site.key");
    Path tokenFile = directory.resolve("token");
    if (!Files.exists(keyFile)) {
      SecretFiles.createIfAbsent(keyFile, SiteKeyFile.format(Certificates.newKey()));
    }
    SiteIdentity site = new SiteIdentity(SiteKeyFile.read(keyFile), InstantSource.system());
    if (!site.isPinnedBy(tokenFile) && Files.isWritable(directory)) {
      SecretFiles.replace(tokenFile, site.tokens.mint(Grant.everything("owner")).secret() + "\n");
    }
    return site;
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
    return new ServerTls(network, key, tokens, clock);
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
