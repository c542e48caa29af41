package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a site has issued and revoked: a file for each token in {@code tokens} and {@code revoked}.
 * So writers need no lock, and the directories of stripes can be merged. No file holds a secret.
 * Blocks.
 */
public final class TokenLedger {
  static final String REVOKED = "revoked";

  private static final String ISSUED = "tokens";
  private static final String FORMAT = "egrid-token-record ";
  private static final String VERSION = "1";
  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private static final Logger LOG = LoggerFactory.getLogger(TokenLedger.class);

  private final Path directory;
  private final SiteIdentity site;

  private TokenLedger(Path directory, SiteIdentity site) {
    this.directory = directory;
    this.site = site;
  }

  /**
   * Opens a site that exists.
   *
   * @throws IOException if the directory holds no site: a new key would sign tokens for nobody
   */
  public static TokenLedger open(Path stateDirectory) throws IOException {
    if (Files.notExists(stateDirectory.resolve(SiteIdentity.KEY_FILE))) {
      throw new IOException(
          stateDirectory
              + " holds no site's key; use the server's own state directory, once it has started");
    }
    return new TokenLedger(stateDirectory, SiteIdentity.loadOrCreate(stateDirectory));
  }

  /** Records the grant, and only then gives its token. */
  public Token issue(Grant grant) throws IOException {
    Token token = site.tokens().mint(grant);
    record(grant);
    return token;
  }

  private void record(Grant grant) throws IOException {
    SecretFiles.createIfAbsent(
        directory.resolve(ISSUED).resolve(grant.id()),
        FORMAT + VERSION + "\n" + SignedClaims.toJson(grant) + "\n");
  }

  /** Those issued here, and the one in the file {@code token}. */
  public List<Grant> grants() throws IOException {
    Map<String, Grant> byId = new HashMap<>();
    for (String id : namesIn(directory.resolve(ISSUED))) {
      Path file = directory.resolve(ISSUED).resolve(id);
      Optional<Grant> grant = read(file);
      grant.ifPresent(terms -> byId.put(id, terms));
      if (grant.isEmpty() && !revokedIds().contains(id)) {
        LOG.warn(
            "{} is damaged, so its token is not listed; it works until you revoke {}", file, id);
      }
    }
    owner().ifPresent(owner -> byId.put(owner.id(), owner));
    return List.copyOf(byId.values());
  }

  public Set<String> revokedIds() throws IOException {
    return namesIn(directory.resolve(REVOKED));
  }

  /**
   * Revokes a token, which another stripe may have issued. The file {@code token} gets a new one if
   * it held this.
   *
   * @throws IllegalArgumentException if no token can have this id
   */
  public void revoke(String id) throws IOException {
    if (!ID.matcher(id).matches()) {
      throw new IllegalArgumentException("this is not a token's id; take one from the list");
    }
    SecretFiles.createIfAbsent(directory.resolve(REVOKED).resolve(id), "");
    Optional<Grant> owner = owner().filter(grant -> grant.id().equals(id));
    if (owner.isPresent()) {
      record(owner.get());
      site.writeOwnerToken(directory);
    }
  }

  private Optional<Grant> owner() throws IOException {
    try {
      byte[] token = Files.readAllBytes(directory.resolve(SiteIdentity.TOKEN_FILE));
      return Optional.of(site.tokens().authenticate(new String(token, UTF_8)));
    } catch (NoSuchFileException | TokenException removedOrDamaged) {
      return Optional.empty();
    }
  }

  /** Empty if it is damaged. */
  private static Optional<Grant> read(Path file) throws IOException {
    String[] lines = new String(Files.readAllBytes(file), UTF_8).strip().split("\\R", 2);
    String version = lines[0].replaceFirst("^\uFEFF?" + FORMAT, "");
    if (!version.equals(VERSION) && version.matches("[0-9]{1,4}")) {
      throw new IOException(
          file
              + " is a token's record of version "
              + version
              + ", and this release reads version "
              + VERSION
              + "; upgrade Enable");
    }
    return SignedClaims.fromJson(lines[lines.length - 1]);
  }

  /** The ids among a directory's names, which leaves out drafts. */
  static Set<String> namesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> ID.matcher(name).matches())
          .collect(Collectors.toSet());
    } catch (NoSuchFileException none) {
      if (Files.isSymbolicLink(directory)) {
        throw new IOException(
            directory + " is a link to a directory that is missing; bring that back", none);
      }
      return Set.of();
    }
  }
}
