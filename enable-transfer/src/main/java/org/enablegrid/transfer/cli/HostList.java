package org.enablegrid.transfer.cli;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.Locale;

/**
 * Hosts as {@code no_proxy} lists them: names, which include their subdomains, each with an
 * optional port, or {@code *} for all.
 */
record HostList(String text) {
  boolean includes(URI url) {
    String host = bare(requireNonNullElse(url.getHost(), url.getAuthority()));
    for (String entry : text.split("[,\\s]+", -1)) {
      String name = bare(entry).replaceFirst("^\\*?\\.", "");
      if (name.equals("*")
          || name.equals(host)
          || name.equals(host + ":" + url.getPort())
          || (!name.isEmpty() && host.endsWith("." + name))) {
        return true;
      }
    }
    return false;
  }

  private static String bare(String host) {
    return host.toLowerCase(Locale.ROOT).replace("[", "").replace("]", "");
  }
}
