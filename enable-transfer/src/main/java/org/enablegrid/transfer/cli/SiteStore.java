package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;

/**
 * The named sites, one file each. A file appears whole by a rename, so processes need no lock,
 * which NFS may lack, and reading writes nothing. {@link SiteVariables} override the files.
 */
final class SiteStore {
  private static final String VERSION = "1";
  private static final String SUFFIX = ".site";
  private static final int MAX_NAME_CHARS = 100;

  private final Path directory;

  private final SiteVariables variables;

  SiteStore(Environment environment) {
    this.directory = environment.stateDirectory().resolve("sites");
    this.variables = new SiteVariables(environment);
  }

  /** Whether the text has the form of a site's name, and so cannot lead out of the directory. */
  static boolean isName(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= 128 || !(Character.isLetterOrDigit(c) || (i > 0 && "._-".indexOf(c) >= 0))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  Optional<Site> find(String name) throws IOException {
    return variables.apply(name, exists(name) ? Optional.of(read(name)) : Optional.empty());
  }

  /** A variable of the environment that overrides this site's file. */
  Optional<String> variable(String name) {
    return variables.firstSet(name);
  }

  /** The names, sorted. */
  List<String> names() throws IOException {
    List<String> stored = storedNames();
    return Stream.concat(stored.stream(), variables.namesBesides(stored).stream())
        .sorted()
        .toList();
  }

  private List<String> storedNames() throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(SUFFIX))
          .map(name -> name.substring(0, name.length() - SUFFIX.length()))
          .filter(SiteStore::isName)
          .toList();
    } catch (IOException e) {
      throw Failures.cannot("list", directory, e);
    }
  }

  /** Stores the site, and returns whether it replaced one of the same name. */
  boolean put(Site site) throws IOException {
    if (site.name().length() > MAX_NAME_CHARS) {
      throw new UsageException("a site's name has at most " + MAX_NAME_CHARS + " characters");
    }
    boolean replaces = existsInKnownVersion(site.name());
    String text =
        ("version = " + VERSION + "\n")
            + ("hosts = " + String.join(", ", site.hosts()) + "\n")
            + ("token = " + site.token().get() + "\n");
    try {
      writeAtomically(file(site.name()), text.getBytes(UTF_8));
    } catch (IOException e) {
      throw Failures.cannot("write", file(site.name()), e);
    }
    return replaces;
  }

  /** Returns whether there was such a site. */
  boolean remove(String name) throws IOException {
    if (!existsInKnownVersion(name)) {
      return false;
    }
    try {
      return Files.deleteIfExists(file(name));
    } catch (IOException e) {
      throw Failures.cannot("remove", file(name), e);
    }
  }

  private Site read(String name) throws IOException {
    Map<String, String> fields = fields(name);
    String token = fields.get("token");
    try {
      if (token == null || !VERSION.equals(fields.get("version"))) {
        throw new IllegalArgumentException("it lacks a version or a token");
      }
      return Site.of(name, Assignment.items(fields.getOrDefault("hosts", "")), () -> token);
    } catch (IllegalArgumentException e) {
      throw new IOException(
          OsText.show(file(name)) + " is damaged; run 'egrid site add " + name + "' again", e);
    }
  }

  /** The file's fields, or none if it is damaged. A newer release's file is refused. */
  private Map<String, String> fields(String name) throws IOException {
    Map<String, String> fields = new HashMap<>();
    for (String line : TextFile.lines(file(name))) {
      int equals = line.indexOf('=');
      if (equals > 0) {
        fields.put(line.substring(0, equals).strip(), line.substring(equals + 1).strip());
      }
    }
    String version = fields.getOrDefault("version", "");
    if (!version.isEmpty() && !version.equals(VERSION)) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          OsText.show(file(name))
              + " has version "
              + OsText.quote(version)
              + " and this release knows only version "
              + VERSION
              + "; use a newer egrid");
    }
    return fields;
  }

  private boolean exists(String name) throws IOException {
    if (!isName(name) || name.length() > MAX_NAME_CHARS) {
      return false;
    }
    try {
      return Files.size(file(name)) >= 0;
    } catch (AccessDeniedException e) {
      throw Failures.cannot("read", file(name), e);
    } catch (FileSystemException e) {
      return false;
    }
  }

  private boolean existsInKnownVersion(String name) throws IOException {
    if (!exists(name)) {
      return false;
    }
    fields(name);
    return true;
  }

  private void writeAtomically(Path file, byte[] content) throws IOException {
    Files.createDirectories(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    // A temporary file is 0600 from its creation.
    Path staged = Files.createTempFile(directory, ".", ".tmp");
    try {
      Files.write(staged, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(staged);
    }
    try (FileChannel entries = FileChannel.open(directory)) {
      entries.force(true);
    }
  }

  private Path file(String name) {
    return directory.resolve(name + SUFFIX);
  }
}
