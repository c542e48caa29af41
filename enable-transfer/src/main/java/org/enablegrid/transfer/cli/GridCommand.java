package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A command on the catalogue. Ctrl-C interrupts it, and what the API refuses is a usage error. */
abstract class GridCommand implements Command {
  abstract int runOnGrid(Arguments arguments, Context context)
      throws IOException, InterruptedException;

  @Override
  public final int run(Arguments arguments, Context context)
      throws IOException, InterruptedException {
    context.interruption().onRequest(Thread.currentThread()::interrupt);
    try {
      return runOnGrid(arguments, context);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
  }

  static Syntax syntax(List<String> operands, String details, Option... own) {
    List<Option> options = new ArrayList<>(List.of(own));
    options.add(CatalogOption.CATALOG);
    return new Syntax(operands, options, details);
  }

  static long id(String text, String of) {
    if (!text.matches("[0-9]{1,18}")) {
      throw new UsageException(OsText.quote(text) + " is not the number of a " + of);
    }
    return Long.parseLong(text);
  }

  /**
   * The name, without a colon after it, if it is that of one of the user's sites, even a damaged
   * one.
   */
  static String site(String text, Context context) throws IOException {
    String name = text.replaceFirst(":$", "");
    if (!context.sites().names().contains(name) && context.sites().find(name).isEmpty()) {
      throw new UsageException(
          "no site is named "
              + OsText.quote(name)
              + Spelling.suggestion(name, context.sites().names())
                  .orElse("; add it with 'egrid site add'"));
    }
    return name;
  }
}
