package org.enablegrid.transfer.internal.dav;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.enablegrid.transfer.model.FileInfo;

/**
 * What a PROPFIND asks of each entry, and the XML that answers it (RFC 4918, section 9.1).
 *
 * @param names empty for all that an entry has
 */
record PropertyQuery(List<QName> names, boolean withValues) {
  static final String OPENING =
      "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<D:multistatus xmlns:D=\"DAV:\">\n";
  static final String CLOSING = "</D:multistatus>\n";

  private static final String DAV = "DAV:";
  static final int MAX_NAMES = 256;

  /**
   * @throws IllegalArgumentException if the body is not a {@code propfind} element
   */
  static PropertyQuery parse(byte[] body) {
    if (new String(body, ISO_8859_1).isBlank()) {
      return new PropertyQuery(List.of(), true);
    }
    try {
      return read(enter(body, "propfind"));
    } catch (XMLStreamException e) {
      throw new IllegalArgumentException(
          "the body is not a DAV:propfind element without a DOCTYPE; send none to get all", e);
    }
  }

  /** A reader at the start of the body's top element, which must be this one of DAV's. */
  static XMLStreamReader enter(byte[] body, String top) throws XMLStreamException {
    XMLInputFactory parsers = XMLInputFactory.newDefaultFactory();
    parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    parsers.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    XMLStreamReader xml = parsers.createXMLStreamReader(new ByteArrayInputStream(body));
    xml.nextTag();
    xml.require(XMLStreamConstants.START_ELEMENT, DAV, top);
    return xml;
  }

  private static PropertyQuery read(XMLStreamReader xml) throws XMLStreamException {
    Set<QName> names = new LinkedHashSet<>();
    boolean withValues = true;
    boolean inProp = false;
    int depth = 1;
    while (depth > 0) {
      int event = xml.next();
      if (event == XMLStreamConstants.END_ELEMENT) {
        depth--;
      } else if (event == XMLStreamConstants.START_ELEMENT) {
        depth++;
        if (depth == 2) {
          inProp = xml.getName().equals(new QName(DAV, "prop"));
          withValues &= !xml.getName().equals(new QName(DAV, "propname"));
        } else if (depth == 3 && inProp) {
          names.add(xml.getName());
        }
      }
    }
    if (names.size() > MAX_NAMES) {
      throw new IllegalArgumentException("ask for at most " + MAX_NAMES + " properties");
    }
    return new PropertyQuery(List.copyOf(names), withValues);
  }

  /** Appends the {@code response} element of a file or directory. */
  void describe(FileInfo entry, StringBuilder xml) {
    Map<QName, String> properties = propertiesOf(entry);
    StringBuilder found = new StringBuilder();
    StringBuilder missing = new StringBuilder();
    for (QName name : names.isEmpty() ? properties.keySet() : names) {
      String value = properties.get(name);
      String local = name.getLocalPart();
      if (value == null) {
        missing.append(emptyElement(name));
      } else {
        found.append("<D:" + local + ">" + (withValues ? value : "") + "</D:" + local + ">");
      }
    }
    beginResponse(entry, xml);
    appendGroup(found, "200 OK", xml);
    appendGroup(missing, "404 Not Found", xml);
    xml.append("</D:response>\n");
  }

  /** Appends a {@code response} element which says that these properties cannot be changed. */
  static void forbid(FileInfo entry, Set<QName> properties, StringBuilder xml) {
    StringBuilder elements = new StringBuilder();
    properties.forEach(name -> elements.append(emptyElement(name)));
    beginResponse(entry, xml);
    appendGroup(elements, "403 Forbidden", xml);
    xml.append("</D:response>\n");
  }

  private static void beginResponse(FileInfo entry, StringBuilder xml) {
    boolean directory = entry.kind() == FileInfo.Kind.DIRECTORY;
    xml.append("<D:response><D:href>" + RequestPaths.encode(entry.path(), directory) + "</D:href>");
  }

  private static String emptyElement(QName name) {
    return "<" + name.getLocalPart() + " xmlns=\"" + escape(name.getNamespaceURI()) + "\"/>";
  }

  private static Map<QName, String> propertiesOf(FileInfo entry) {
    boolean directory = entry.kind() == FileInfo.Kind.DIRECTORY;
    Map<QName, String> properties = new LinkedHashMap<>();
    properties.put(new QName(DAV, "resourcetype"), directory ? "<D:collection/>" : "");
    properties.put(new QName(DAV, "getlastmodified"), Validators.date(entry));
    if (!directory) {
      properties.put(new QName(DAV, "getcontentlength"), Long.toString(entry.sizeBytes()));
      properties.put(new QName(DAV, "getetag"), Validators.tag(entry));
    }
    return properties;
  }

  private static void appendGroup(StringBuilder properties, String status, StringBuilder xml) {
    if (!properties.isEmpty()) {
      xml.append("<D:propstat><D:prop>")
          .append(properties)
          .append("</D:prop><D:status>HTTP/1.1 " + status + "</D:status></D:propstat>");
    }
  }

  private static String escape(String attribute) {
    return attribute.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
  }
}
