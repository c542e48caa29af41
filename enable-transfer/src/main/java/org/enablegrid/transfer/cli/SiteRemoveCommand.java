package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code egrid site remove}. */
final class SiteRemoveCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(List.of("NAME"), List.of(), "Changes nothing at the site itself.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    String name = arguments.operands().get(0);
    if (!context.sites().remove(name)) {
      Optional<String> variable = context.sites().variable(name);
      if (variable.isPresent()) {
        throw new UsageException(
            "site " + name + " comes from the environment; unset " + variable.get());
      }
      throw new UsageException(
          "no site is named "
              + OsText.quote(name)
              + Spelling.suggestion(name, context.sites().names())
                  .orElse("; see 'egrid site list'"));
    }
    context.console().print("Removed site " + name);
    if (context.console().isJson()) {
      context.console().json().put("removed", name);
    }
    return ExitCode.DONE;
  }
}
