package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;

/** {@code egrid mkdir}. */
final class MkdirCommand implements Command {
  private static final Option PARENTS =
      Option.flag("--parents", "Changes nothing: missing parents are always made.").or("-p");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("LOCATION..."), List.of(PARENTS), "A directory that already exists is no error.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    return EachLocation.run(
        arguments, context, (client, location, typed) -> client.createDirectory(location));
  }
}
