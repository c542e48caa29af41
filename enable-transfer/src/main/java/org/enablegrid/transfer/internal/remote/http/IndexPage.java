package org.enablegrid.transfer.internal.remote.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.model.FilePath;

/** Reads the page by which a web server lists a directory. Pure. */
final class IndexPage {
  private static final Pattern TITLE =
      Pattern.compile("(?i)<(?:title|h1)[^<>]{0,200}>\\s*(?:Index of|Directory listing)");
  private static final Pattern LINK =
      Pattern.compile("(?i)<a\\s[^<>]{0,200}?href\\s*=\\s*(?:\"([^\"]*)\"|'([^']*)')");

  private IndexPage() {}

  /**
   * The names that the page links to within its own directory, and for each whether it is a
   * directory. Empty for a page that an author wrote, which need not name all that is there.
   */
  static Optional<Map<FilePath, Boolean>> parse(Url directory, byte[] html) {
    String page = new String(html, ISO_8859_1);
    if (!TITLE.matcher(page).find()) {
      return Optional.empty();
    }
    Map<FilePath, Boolean> names = new TreeMap<>();
    Matcher link = LINK.matcher(page);
    while (link.find()) {
      String href =
          requireNonNullElse(link.group(1), link.group(2))
              .replace("&#39;", "'")
              .replace("&quot;", "\"")
              .replace("&amp;", "&");
      child(directory, href)
          .ifPresent(url -> names.put(url.file().name(), url.path().endsWith("/")));
    }
    return Optional.of(names);
  }

  private static Optional<Url> child(Url directory, String href) {
    try {
      Url url = directory.resolve(href);
      boolean below = !url.file().isRoot() && url.file().parent().equals(directory.file());
      return below && url.origin().equals(directory.origin()) ? Optional.of(url) : Optional.empty();
    } catch (IllegalArgumentException noFile) {
      return Optional.empty();
    }
  }
}
