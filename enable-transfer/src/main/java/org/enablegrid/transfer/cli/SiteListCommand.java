package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.Site;

/** {@code egrid site list}. */
final class SiteListCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(List.of(), List.of(), "Prints each site's name and hosts, never its token.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    Console console = context.console();
    List<Site> sites = new ArrayList<>();
    int failed = 0;
    for (String name : context.sites().names()) {
      try {
        context.sites().find(name).ifPresent(sites::add);
      } catch (IOException | UsageException e) {
        console.warn(Failures.describe(e));
        failed++;
      }
    }
    if (console.isJson()) {
      JsonOutput json = console.json().array("sites");
      sites.forEach(
          site -> json.element().put("name", site.name()).put("hosts", site.hosts()).end());
    }
    int width = sites.stream().mapToInt(site -> site.name().length()).max().orElse(0);
    for (Site site : sites) {
      String gap = " ".repeat(width - site.name().length() + 2);
      console.print(site.name() + gap + String.join(",", site.hosts()));
    }
    return ExitCode.of(sites.size(), failed);
  }
}
