package org.enablegrid.transfer.model;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An issuer of WLCG tokens or SciTokens that a server trusts, and how far. Immutable. */
public final class TokenIssuer {
  private final String url;
  private final FilePath basePath;
  private final List<String> audiences;
  private final @Nullable Path keyFile;
  private final boolean thirdPartyCopy;

  private TokenIssuer(
      String url,
      FilePath basePath,
      List<String> audiences,
      @Nullable Path keyFile,
      boolean thirdPartyCopy) {
    this.url = url;
    this.basePath = basePath;
    this.audiences = List.copyOf(audiences);
    this.keyFile = keyFile;
    this.thirdPartyCopy = thirdPartyCopy;
  }

  /**
   * An issuer whose keys are fetched from itself.
   *
   * @param url exactly as in its tokens' {@code iss}
   * @param basePath the directory from which the paths in its tokens start
   * @throws IllegalArgumentException if the URL is not an https one
   */
  public static TokenIssuer of(String url, FilePath basePath) {
    if (!url.startsWith("https://") || URI.create(url).getHost() == null) {
      throw new IllegalArgumentException(
          "'" + url + "' is not an https URL; write the issuer as its tokens do");
    }
    return new TokenIssuer(url, requireNonNull(basePath), List.of(), null, false);
  }

  /** What tokens may call this site. Those for any audience are always accepted. */
  public TokenIssuer withAudiences(List<String> audiences) {
    return new TokenIssuer(url, basePath, audiences, keyFile, thirdPartyCopy);
  }

  /** Takes the issuer's keys from a JWK set in a file, and never contacts it. */
  public TokenIssuer withKeyFile(Path keyFile) {
    return new TokenIssuer(url, basePath, audiences, requireNonNull(keyFile), thirdPartyCopy);
  }

  /** Whether its tokens may have the server connect to other hosts. By default they may not. */
  public TokenIssuer withThirdPartyCopy(boolean thirdPartyCopy) {
    return new TokenIssuer(url, basePath, audiences, keyFile, thirdPartyCopy);
  }

  public String url() {
    return url;
  }

  public FilePath basePath() {
    return basePath;
  }

  public List<String> audiences() {
    return audiences;
  }

  public Optional<Path> keyFile() {
    return Optional.ofNullable(keyFile);
  }

  public boolean thirdPartyCopy() {
    return thirdPartyCopy;
  }
}
