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
        missing.append(MultiStatusXml.emptyElement(name));
      } else {
        found.append("<D:" + local + ">" + (withValues ? value : "") + "</D:" + local + ">");
      }
    }
    MultiStatusXml.beginResponse(entry, xml);
    MultiStatusXml.appendGroup(found, "200 OK", xml);
    MultiStatusXml.appendGroup(missing, "404 Not Found", xml);
    MultiStatusXml.endResponse(xml);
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
}
