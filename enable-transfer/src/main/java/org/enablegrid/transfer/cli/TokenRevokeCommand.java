package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.enablegrid.transfer.SiteTokens;

/** {@code egrid token revoke}. */
final class TokenRevokeCommand implements Command {
  private static final int WHOLE_ID_CHARS = 36;
  private static final int LEAST_ID_CHARS = 8;

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("ID"),
        List.of(),
        """
        ID is a token's id, its first 8 characters or more, or its label. A running server stops \
        that token's transfers within a second, with those of the grants that came from it.
        On a striped site, give the whole id to each host. Revoking the owner's token writes a new \
        one to $EGRID_HOME/token.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    SiteTokens tokens = SiteTokens.open(context.environment().stateDirectory());
    String given = arguments.operands().get(0);
    Console console = context.console();
    // A whole id need not be listed: another stripe may have made it.
    boolean whole = given.length() == WHOLE_ID_CHARS && given.matches("(?i)[0-9a-f-]+");
    String id = whole ? given.toLowerCase(Locale.ROOT) : find(given, tokens.list());
    try {
      tokens.revoke(id);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    if (console.isJson()) {
      console.json().put("revoked", id);
    }
    console.print("Revoked " + id);
    if (whole && tokens.list().stream().noneMatch(token -> token.id().equals(id))) {
      console.warn("no token of that id was created here; check it, unless another stripe made it");
    }
    return ExitCode.DONE;
  }

  private static String find(String given, List<SiteTokens.Entry> tokens) {
    List<SiteTokens.Entry> named = tokens.stream().filter(token -> names(given, token)).toList();
    if (named.isEmpty()) {
      // It is not shown: it may be the token itself.
      throw new UsageException("no token has that id or label; see 'egrid token list'");
    }
    List<SiteTokens.Entry> unrevoked = named.stream().filter(token -> !token.revoked()).toList();
    if (unrevoked.size() > 1) {
      throw new UsageException(
          OsText.quote(given)
              + " names "
              + unrevoked.size()
              + " tokens; give an id from 'egrid token list'");
    }
    return (unrevoked.isEmpty() ? named : unrevoked).get(0).id();
  }

  private static boolean names(String given, SiteTokens.Entry token) {
    return token.terms().label().equals(given)
        || (given.length() >= LEAST_ID_CHARS
            && token.id().startsWith(given.toLowerCase(Locale.ROOT)));
  }
}
