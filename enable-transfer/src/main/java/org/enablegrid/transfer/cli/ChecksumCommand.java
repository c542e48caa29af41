package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.model.ChecksumAlgorithm;

/** {@code egrid checksum}. */
final class ChecksumCommand implements Command {
  private static final Option ALGORITHM =
      Option.value("--algorithm", "NAME", "adler32, crc32c, md5 or sha256 (the default).").or("-a");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("LOCATION..."),
        List.of(ALGORITHM),
        "Prints as sha256sum does. No file data crosses the network.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    ChecksumAlgorithm algorithm =
        arguments
            .get(ALGORITHM, text -> Choices.parse(text, ChecksumAlgorithm.values()))
            .orElse(ChecksumAlgorithm.SHA256);
    Console console = context.console();
    return EachLocation.run(
        arguments,
        context,
        (client, location, typed) -> {
          String checksum = client.checksum(location, algorithm);
          console.print(line(checksum, typed));
          if (console.isJson()) {
            console.json().put("algorithm", Choices.name(algorithm)).put("checksum", checksum);
          }
        });
  }

  /** As {@code sha256sum -c} reads it: a leading backslash says that the name has escapes. */
  private static String line(String checksum, String name) {
    String escaped = name.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
    return (escaped.equals(name) ? "" : "\\") + checksum + "  " + escaped;
  }
}
