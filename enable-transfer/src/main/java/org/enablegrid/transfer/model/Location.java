package org.enablegrid.transfer.model;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.jspecify.annotations.Nullable;

/** A file or directory, on this host or at a site. Immutable. */
public final class Location {
  private final @Nullable String site;
  private final FilePath sitePath;
  private final @Nullable Path localPath;
  private final boolean slash;
  private final boolean contents;

  private Location(
      @Nullable String site,
      FilePath sitePath,
      @Nullable Path localPath,
      boolean slash,
      boolean contents) {
    this.site = site;
    this.sitePath = sitePath;
    this.localPath = localPath;
    this.slash = slash;
    this.contents = contents;
  }

  /**
   * Reads a local path or {@code SITE:path}. A site's path starts at its root, with or without a
   * leading slash. A slash before the first colon makes the text a local path, as in {@code
   * ./run:7.dat}.
   *
   * @throws IllegalArgumentException if the text is empty or a URL, or a site's path holds {@code
   *     ..}
   */
  public static Location parse(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("a location is empty; use . for this directory");
    }
    int colon = text.indexOf(':');
    boolean remote = colon > 0 && Site.isName(text.substring(0, colon));
    if (remote && text.startsWith("://", colon)) {
      throw new IllegalArgumentException(
          text.substring(0, colon) + ":// URLs are not supported; give a local path or SITE:path");
    }
    String path = remote ? text.substring(colon + 1) : text;
    Location location =
        remote ? of(text.substring(0, colon), FilePath.of(path)) : of(Path.of(path));
    String bare = path;
    while (bare.endsWith("/")) {
      bare = bare.substring(0, bare.length() - 1);
    }
    if (bare.equals(".") || bare.endsWith("/.")) {
      return location.contents();
    }
    return path.endsWith("/") ? location.asDirectory() : location;
  }

  /** A path on this host. One that ends in {@code .} or {@code ..} stands for its contents. */
  public static Location of(Path path) {
    String name = Objects.toString(path.getFileName(), "");
    boolean nameless = name.isEmpty() || name.equals(".") || name.equals("..");
    return new Location(null, FilePath.ROOT, path, nameless, nameless);
  }

  /** A path at a site. The root stands for its contents. */
  public static Location of(String site, FilePath path) {
    return new Location(site, path, null, path.isRoot(), path.isRoot());
  }

  /** As a destination: a directory to copy into, made if need be. A trailing slash says this. */
  public Location asDirectory() {
    return new Location(site, sitePath, localPath, true, contents);
  }

  /** As a source: what the directory holds, not the directory. {@code dir/.} says this. */
  public Location contents() {
    return new Location(site, sitePath, localPath, true, true);
  }

  /** The location of {@code child}, below this one. */
  public Location resolve(FilePath child) {
    if (child.isRoot()) {
      return this;
    }
    return localPath != null
        ? of(localPath.resolve(NativePaths.toPath(child.toBytes())))
        : of(requireNonNull(site), sitePath.resolve(child));
  }

  /** The site's name; empty on this host. */
  public Optional<String> site() {
    return Optional.ofNullable(site);
  }

  /** The path below the site's root; the root for a local location. */
  public FilePath sitePath() {
    return sitePath;
  }

  /** The path on this host; empty at a site. */
  public Optional<Path> localPath() {
    return Optional.ofNullable(localPath);
  }

  /** See {@link #asDirectory}. */
  public boolean isDirectory() {
    return slash;
  }

  /** See {@link #contents}. */
  public boolean isContents() {
    return contents;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location that
        && Objects.equals(site, that.site)
        && sitePath.equals(that.sitePath)
        && Objects.equals(localPath, that.localPath)
        && slash == that.slash
        && contents == that.contents;
  }

  @Override
  public int hashCode() {
    return Objects.hash(site, sitePath, localPath, slash, contents);
  }

  /** The location for people and logs, escaped as by {@link FilePath#escape}. */
  @Override
  public String toString() {
    return localPath != null
        ? FilePath.escape(NativePaths.toBytes(localPath))
        : site + ":" + (sitePath.isRoot() ? "" : sitePath);
  }
}
