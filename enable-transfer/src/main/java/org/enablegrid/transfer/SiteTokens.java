package org.enablegrid.transfer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.TokenLedger;
import org.enablegrid.transfer.model.TokenTerms;
import org.jspecify.annotations.Nullable;

/**
 * Creates, lists and revokes the tokens of the site whose state directory this process can read and
 * write. Its server need not be running. Thread-safe; every call blocks.
 */
public final class SiteTokens {
  private final TokenLedger ledger;

  /** A token that the site has issued. Immutable. */
  public static final class Entry {
    private final String id;
    private final TokenTerms terms;
    private final boolean revoked;
    private final @Nullable String secret;

    private Entry(Grant grant, boolean revoked, @Nullable String secret) {
      this.id = grant.id();
      this.terms = TokenGrants.termsOf(grant);
      this.revoked = revoked;
      this.secret = secret;
    }

    /** Names it in logs, and for {@link SiteTokens#revoke}. It is no secret. */
    public String id() {
      return id;
    }

    /** What it allows, as the site reads it: a right that another implies is listed too. */
    public TokenTerms terms() {
      return terms;
    }

    public boolean revoked() {
      return revoked;
    }

    /** The token itself. Only {@link SiteTokens#create} gives it, since the site keeps no copy. */
    public Optional<String> secret() {
      return Optional.ofNullable(secret);
    }
  }

  private SiteTokens(TokenLedger ledger) {
    this.ledger = ledger;
  }

  /**
   * Opens a server's {@linkplain TransferServer.Builder#stateDirectory state directory}.
   *
   * @throws IOException if no server has started there, or its key cannot be read
   */
  public static SiteTokens open(Path stateDirectory) throws IOException {
    return new SiteTokens(TokenLedger.open(stateDirectory));
  }

  /**
   * Signs a new token, which every host of the site accepts at once.
   *
   * @throws IllegalArgumentException if the terms have too many paths for a token
   */
  public Entry create(TokenTerms terms) throws IOException {
    Grant grant = TokenGrants.newGrant(terms);
    return new Entry(grant, false, ledger.issue(grant).secret());
  }

  /**
   * The first token and those created in this directory, expired or not, by label. One whose record
   * is damaged is left out, with a warning in the log.
   */
  public List<Entry> list() throws IOException {
    Set<String> revoked = ledger.revokedIds();
    return ledger.grants().stream()
        .sorted(Comparator.comparing(Grant::label).thenComparing(Grant::id))
        .map(grant -> new Entry(grant, revoked.contains(grant.id()), null))
        .toList();
  }

  /**
   * Revokes a token for good, with every grant that came from it. Within a second, a server that
   * runs on this directory stops all that it does for them. The id may be of a token that another
   * stripe created. If it is that of the file {@code token}, the file gets a new one.
   *
   * @throws IllegalArgumentException if the text is not a whole id
   */
  public void revoke(String id) throws IOException {
    ledger.revoke(id);
  }
}
