package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.SiteTokens;

/** {@code egrid token list}. */
final class TokenListCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of(),
        List.of(),
        "Prints the id, label, rights and state of each token made with this $EGRID_HOME, never"
            + " the token.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    List<SiteTokens.Entry> tokens = SiteTokens.open(context.environment().stateDirectory()).list();
    Console console = context.console();
    if (console.isJson()) {
      JsonOutput json = console.json().array("tokens");
      tokens.forEach(token -> TokenReport.put(token, json.element()).end());
    }
    tokens.forEach(token -> console.print(TokenReport.line(token)));
    return ExitCode.DONE;
  }
}
