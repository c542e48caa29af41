package org.enablegrid.transfer.internal.remote.http;

import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.enablegrid.transfer.internal.names.HttpDates;
import org.enablegrid.transfer.internal.names.UrlPaths;
import org.enablegrid.transfer.model.FilePath;

/** Reads the answer to a PROPFIND (RFC 4918, 9.1). Pure. */
final class MultiStatus {
  static final String QUESTION =
      "<?xml version=\"1.0\" encoding=\"utf-8\"?><propfind xmlns=\"DAV:\"><prop>"
          + "<resourcetype/><getcontentlength/><getlastmodified/><getetag/></prop></propfind>";

  private static final Set<String> TEXTS =
      Set.of("href", "getcontentlength", "getlastmodified", "getetag");

  /**
   * @param sizeBytes -1 if the server does not say
   */
  record Entry(
      FilePath path, boolean directory, long sizeBytes, Optional<Instant> modified, long version) {}

  private MultiStatus() {}

  /**
   * @throws IllegalArgumentException if an entry's path could leave its tree
   */
  static List<Entry> parse(byte[] xml) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    XMLStreamReader reader = factory.createXMLStreamReader(new ByteArrayInputStream(xml));
    List<Entry> entries = new ArrayList<>();
    Map<String, String> found = new HashMap<>();
    while (reader.hasNext()) {
      int event = reader.next();
      if (event == XMLStreamConstants.START_ELEMENT && "DAV:".equals(reader.getNamespaceURI())) {
        String name = reader.getLocalName();
        // A property that the resource lacks comes empty, under a status of its own.
        found.merge(
            name,
            TEXTS.contains(name) ? reader.getElementText() : "",
            (first, next) -> first.isBlank() ? next : first);
      } else if (event == XMLStreamConstants.END_ELEMENT
          && reader.getLocalName().equals("response")) {
        // One that has only a status is kept too, or a sync would take its name for absent.
        if (found.containsKey("href")) {
          entries.add(entryOf(found));
        }
        found.clear();
      }
    }
    return entries;
  }

  private static Entry entryOf(Map<String, String> found) {
    String size = found.getOrDefault("getcontentlength", "").strip();
    return new Entry(
        pathOf(found.getOrDefault("href", "")),
        found.containsKey("collection"),
        size.matches("\\d{1,18}") ? Long.parseLong(size) : -1,
        HttpDates.parse(found.getOrDefault("getlastmodified", "").strip()),
        Reply.version(found.getOrDefault("getetag", "").strip()));
  }

  private static FilePath pathOf(String href) {
    String path = href.strip().replaceFirst("^[A-Za-z]+://[^/]*", "");
    // Some servers escape nothing, which a stray percent sign gives away.
    return FilePath.of(UrlPaths.decode(path.replaceAll("%(?!\\p{XDigit}{2})", "%25")));
  }

  /** Those below the directory, by name. Behind a proxy it may have another path than ours. */
  static List<Entry> childrenOf(FilePath directory, List<Entry> entries) {
    boolean ours =
        entries.stream()
            .allMatch(
                entry -> entry.path.equals(directory) || entry.path.parent().equals(directory));
    FilePath top = ours ? directory : entries.get(0).path;
    List<Entry> children = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.path.equals(top)) {
        continue;
      }
      if (!entry.path.parent().equals(top)) {
        throw new IllegalArgumentException(entry.path + " lies outside the directory");
      }
      children.add(
          new Entry(
              directory.resolve(entry.path.name()),
              entry.directory,
              entry.sizeBytes,
              entry.modified,
              entry.version));
    }
    return children;
  }
}
