package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;

/** Reads locations from arguments, byte for byte, and gathers the sites that they name. */
final class Locations {
  /** As scp and rsync name a host. Taken for a path, it would make a local directory unnoticed. */
  private static final Pattern USER_AT_HOST = Pattern.compile("\\w[\\w.+-]*@\\w[\\w.-]*:");

  private final Context context;
  private final Map<String, Site> sites = new LinkedHashMap<>();

  private boolean takesGrid;

  Locations(Context context) {
    this.context = context;
  }

  /** Also takes {@code grid:path}, which may lead to any of the user's sites. */
  Locations withGrid() {
    takesGrid = true;
    return this;
  }

  List<Location> parse(List<String> texts) throws IOException {
    List<Location> locations = new ArrayList<>();
    for (String text : texts) {
      Location location;
      try {
        location = parse(text);
      } catch (IllegalArgumentException e) {
        throw UsageException.of(e);
      }
      Optional<String> site = location.site();
      if (CatalogOption.isInGrid(text) && site.isPresent()) {
        if (!takesGrid) {
          throw new UsageException(
              "this command needs a site in place of grid:path; 'egrid where' names those that hold it");
        }
      } else if (site.isPresent() && !sites.containsKey(site.get())) {
        sites.put(site.get(), find(site.get(), text));
      }
      locations.add(location);
    }
    if (takesGrid) {
      gatherOtherSites();
    }
    return locations;
  }

  /** One whose settings cannot be read is left out, so that only a command that names it fails. */
  private void gatherOtherSites() throws IOException {
    for (String name : context.sites().names()) {
      try {
        context.sites().find(name).ifPresent(site -> sites.putIfAbsent(name, site));
      } catch (IOException | UsageException e) {
        context.console().warn("site " + name + " counts as out of reach: " + Failures.describe(e));
      }
    }
  }

  Collection<Site> sites() {
    return sites.values();
  }

  private Location parse(String text) {
    if (USER_AT_HOST.matcher(text).lookingAt()) {
      throw new IllegalArgumentException(
          "USER@HOST:PATH is no location; write ssh://USER@HOST/PATH, or ./ before a local name");
    }
    // The API's parser decides the form, from a stand-in that any locale can encode.
    // For a URL, that says the same.
    Location form = Location.parse(ascii(text));
    if (form.server().isPresent()) {
      return form;
    }
    Optional<String> site = form.site();
    Location location =
        site.isPresent()
            ? Location.of(
                site.get(), FilePath.of(OsText.encode(text.substring(text.indexOf(':') + 1))))
            : Location.of(context.environment().path(text));
    if (form.isContents()) {
      return location.contents();
    }
    return form.isDirectory() ? location.asDirectory() : location;
  }

  private static String ascii(String text) {
    StringBuilder ascii = new StringBuilder();
    boolean url = text.contains("://");
    for (byte b : OsText.encode(text)) {
      if (b >= 0) {
        ascii.append((char) b);
      } else {
        ascii.append(url ? "%" + HexFormat.of().toHexDigits(b) : "?");
      }
    }
    return ascii.toString();
  }

  private Site find(String name, String text) throws IOException {
    Optional<Site> site = context.sites().find(name);
    if (site.isPresent()) {
      return site.get();
    }
    String similar =
        Spelling.suggestion(name, context.sites().names()).orElse("; add it with 'egrid site add'");
    throw new UsageException(
        "no site is named '"
            + name
            + "' (for a local file, write ./"
            + OsText.show(text)
            + ")"
            + similar);
  }
}
