package org.enablegrid.transfer.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads URLs as people write them. No message repeats one, as it may hold a secret. */
final class Urls {
  private static final List<String> SCHEMES =
      List.of("http", "https", "dav", "davs", "ftp", "gsiftp", "ssh", "sftp");
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(\\[[0-9a-fA-F:.]+]|\\w[\\w.-]*)(?::(\\d{1,5}))?");
  private static final int MAX_PORT = 65_535;

  /**
   * @param path still escaped
   */
  record Parts(URI server, String path) {}

  private Urls() {}

  static Parts split(String url) {
    int schemeEnd = url.indexOf("://");
    String scheme = url.substring(0, Math.max(0, schemeEnd)).toLowerCase(Locale.ROOT);
    if (!SCHEMES.contains(scheme)) {
      throw new IllegalArgumentException(
          (Site.isName(scheme) ? scheme + "://" : "such")
              + " URLs are not supported; give a local path, SITE:path, or a URL of "
              + String.join(", ", SCHEMES));
    }
    if (url.indexOf('#') >= 0) {
      throw new IllegalArgumentException(
          "a # in a URL names part of a page; remove that part, or write %23 for a # in a name");
    }
    int queryStart = url.indexOf('?') < 0 ? url.length() : url.indexOf('?');
    String rest = url.substring(schemeEnd + "://".length(), queryStart);
    int pathStart = rest.indexOf('/') < 0 ? rest.length() : rest.indexOf('/');
    int hostStart = rest.lastIndexOf('@', pathStart) + 1;
    String user = hostStart == 0 ? "" : escaped(rest.substring(0, hostStart - 1), "@?/[]") + "@";
    String host = checkedHost(rest.substring(hostStart, pathStart));
    try {
      return new Parts(
          new URI(scheme + "://" + user + host + escaped(url.substring(queryStart), "")),
          rest.substring(pathStart));
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          "a URL is malformed (" + e.getReason() + "); write special characters as %XX");
    }
  }

  private static String checkedHost(String text) {
    Matcher host = HOST_AND_PORT.matcher(text);
    if (host.matches()) {
      int port = Integer.parseInt(requireNonNullElse(host.group(2), "1"));
      if (port >= 1 && port <= MAX_PORT) {
        return text;
      }
    }
    throw new IllegalArgumentException(
        "a URL has no valid host and port; write SCHEME://HOST/path or SCHEME://HOST:PORT/path");
  }

  /** Escapes what no URL may hold, and leaves the escapes that are there. */
  private static String escaped(String text, String alsoThese) {
    StringBuilder result = new StringBuilder();
    for (byte b : text.getBytes(UTF_8)) {
      if (b <= ' ' || b == 0x7F || "\"<>\\^`{|}".indexOf(b) >= 0 || alsoThese.indexOf(b) >= 0) {
        result.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      } else {
        result.append((char) b);
      }
    }
    return result.toString();
  }
}
