package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.replica.Replica;

/** {@code egrid site add}. */
final class SiteAddCommand implements Command {
  private static final Option TOKEN_FILE =
      Option.value("--token-file", "FILE", "The site's token; - reads standard input. Required.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("NAME", "HOST[:PORT][,HOST[:PORT]]"),
        List.of(TOKEN_FILE),
        """
        A server writes its token to a file when it first starts, and logs where. \
        Several hosts are the stripes of one site. Adding a name again replaces it.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    String token = readToken(arguments, context);
    Site site;
    try {
      List<String> hosts = Assignment.items(arguments.operands().get(1));
      site = Site.of(arguments.operands().get(0), hosts, () -> token);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    if (site.name().equals(Replica.GRID)) {
      throw new UsageException("grid:path is a location in the catalogue; choose another name");
    }
    boolean replaced = context.sites().put(site);
    Console console = context.console();
    console.print((replaced ? "Replaced site " : "Added site ") + site);
    context
        .sites()
        .variable(site.name())
        .ifPresent(name -> console.warn(name + " is set, and overrides what was stored"));
    if (console.isJson()) {
      console.json().put("name", site.name()).put("hosts", site.hosts()).put("replaced", replaced);
    }
    return ExitCode.DONE;
  }

  private static String readToken(Arguments arguments, Context context) throws IOException {
    String source =
        arguments
            .get(TOKEN_FILE, text -> text)
            .filter(text -> !text.isEmpty())
            .orElseThrow(
                () ->
                    new UsageException("site add needs --token-file FILE, with the site's token"));
    TokenText.refuseIn(source, TOKEN_FILE.name(), "the name of a file");
    return source.equals("-")
        ? TokenText.parse(TextFile.lines(context.console().input()), "standard input")
        : TokenText.parse(TextFile.lines(context.environment().path(source)), OsText.show(source));
  }
}
