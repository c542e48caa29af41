package org.enablegrid.transfer.model;

import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.internal.names.UrlPaths;
import org.jspecify.annotations.Nullable;

/**
 * A file or directory, on this host, at a site, or on a server that a URL names. Immutable, and
 * compared by value.
 */
public final class Location {
  private final @Nullable String site;
  private final @Nullable URI server;
  private final FilePath sitePath;
  private final @Nullable Path localPath;
  private final boolean slash;
  private final boolean contents;

  private Location(
      @Nullable String site,
      @Nullable URI server,
      FilePath sitePath,
      @Nullable Path localPath,
      boolean slash,
      boolean contents) {
    this.site = site;
    this.server = server;
    this.sitePath = sitePath;
    this.localPath = localPath;
    this.slash = slash;
    this.contents = contents;
  }

  /**
   * Reads a local path, {@code SITE:path} or a URL. A site's path starts at its root, with or
   * without a leading slash. A slash before the first colon makes the text a local path, as in
   * {@code ./run:7.dat}.
   *
   * @throws IllegalArgumentException if the text is empty or a malformed URL, or a remote path
   *     holds {@code ..}
   */
  public static Location parse(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("a location is empty; use . for this directory");
    }
    int colon = text.indexOf(':');
    boolean remote = colon > 0 && Site.isName(text.substring(0, colon));
    if (remote && text.startsWith("://", colon)) {
      return ofUrl(text);
    }
    String path = remote ? text.substring(colon + 1) : text;
    return endingAs(
        path, remote ? of(text.substring(0, colon), FilePath.of(path)) : of(Path.of(path)));
  }

  private static Location ofUrl(String text) {
    Urls.Parts url = Urls.split(text);
    FilePath path = FilePath.of(UrlPaths.decode(url.path()));
    return endingAs(
        url.path(), new Location(null, url.server(), path, null, path.isRoot(), path.isRoot()));
  }

  private static Location endingAs(String path, Location location) {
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
    return new Location(null, null, FilePath.ROOT, path, nameless, nameless);
  }

  /** A path at a site. The root stands for its contents. */
  public static Location of(String site, FilePath path) {
    return new Location(site, null, path, null, path.isRoot(), path.isRoot());
  }

  /**
   * A path on an HTTP, WebDAV, FTP, GridFTP or SSH server.
   *
   * @throws IllegalArgumentException if the scheme is another, or there is no host
   */
  public static Location of(URI url) {
    return ofUrl(url.toString());
  }

  /** As a destination: a directory to copy into, made if need be. A trailing slash says this. */
  public Location asDirectory() {
    return new Location(site, server, sitePath, localPath, true, contents);
  }

  /** As a source: what the directory holds, not the directory. {@code dir/.} says this. */
  public Location contents() {
    return new Location(site, server, sitePath, localPath, true, true);
  }

  /** The location of {@code child}, below this one. */
  public Location resolve(FilePath child) {
    if (child.isRoot()) {
      return this;
    }
    return localPath != null
        ? of(localPath.resolve(NativePaths.toPath(child.toBytes())))
        : new Location(site, server, sitePath.resolve(child), null, false, false);
  }

  /** The site's name; empty on this host and for a URL. */
  public Optional<String> site() {
    return Optional.ofNullable(site);
  }

  /** A URL without its path: scheme, user, host, port and query. It may hold secrets. */
  public Optional<URI> server() {
    return Optional.ofNullable(server);
  }

  /**
   * The path below the root of the site or server, without escapes; the root for a local location.
   */
  public FilePath sitePath() {
    return sitePath;
  }

  /** The path on this host; empty anywhere else. */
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
        && Objects.equals(server, that.server)
        && sitePath.equals(that.sitePath)
        && Objects.equals(localPath, that.localPath)
        && slash == that.slash
        && contents == that.contents;
  }

  @Override
  public int hashCode() {
    return Objects.hash(site, server, sitePath, localPath, slash, contents);
  }

  /**
   * The location for people and logs, escaped as by {@link FilePath#escape}, or as a URL without
   * its password and query.
   */
  @Override
  public String toString() {
    if (server != null) {
      return UrlPaths.showServer(server) + "/" + UrlPaths.encode(sitePath.toBytes());
    }
    return localPath != null
        ? FilePath.escape(NativePaths.toBytes(localPath))
        : site + ":" + (sitePath.isRoot() ? "" : sitePath);
  }
}
