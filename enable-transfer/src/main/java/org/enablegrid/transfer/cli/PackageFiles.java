package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Writes the packages' man pages and shell completion. */
public final class PackageFiles {
  private PackageFiles() {}

  /** Takes the directory {@code share} of a package. */
  public static void main(String[] args) throws IOException {
    Path share = Path.of(args[0]);
    Path section = Files.createDirectories(share.resolve("man/man1"));
    for (Map.Entry<String, String> page : new ManPages(Help.version()).all().entrySet()) {
      Files.writeString(section.resolve(page.getKey()), page.getValue());
    }
    Path completions = Files.createDirectories(share.resolve("bash-completion/completions"));
    Files.writeString(completions.resolve("egrid"), Picocli.completionScript());
  }
}
