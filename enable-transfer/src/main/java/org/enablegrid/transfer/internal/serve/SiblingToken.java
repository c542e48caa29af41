package org.enablegrid.transfer.internal.serve;

import java.time.Instant;
import java.util.function.Supplier;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.TokenAuthority;
import org.enablegrid.transfer.internal.wire.Orders;

/** What a server shows to its site's other hosts: a caller's rights, in a token that it renews. */
final class SiblingToken implements Supplier<String> {
  private final TokenAuthority tokens;
  private final Grant grant;
  private String token = "";
  private Instant renewAt = Instant.MIN;

  SiblingToken(TokenAuthority tokens, Grant grant) {
    this.tokens = tokens;
    this.grant = grant;
  }

  @Override
  public synchronized String get() {
    Instant now = Instant.now();
    if (now.isAfter(renewAt)) {
      token =
          tokens.mint(grant.narrowedTo(grant.scopes(), true, now.plus(Orders.GRANT_LIFE))).secret();
      renewAt = now.plus(Orders.GRANT_LIFE.dividedBy(2));
    }
    return token;
  }
}
