package org.enablegrid.transfer.internal.dav;

import javax.xml.namespace.QName;
import org.enablegrid.transfer.model.FileInfo;

/** The pieces of a 207 response's body (RFC 4918, section 13). */
final class MultiStatusXml {
  static final String CONTENT_TYPE = "application/xml; charset=utf-8";
  static final String OPENING =
      "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<D:multistatus xmlns:D=\"DAV:\">\n";
  static final String CLOSING = "</D:multistatus>\n";

  private MultiStatusXml() {}

  static void beginResponse(FileInfo entry, StringBuilder xml) {
    boolean directory = entry.kind() == FileInfo.Kind.DIRECTORY;
    xml.append("<D:response><D:href>" + RequestPaths.encode(entry.path(), directory) + "</D:href>");
  }

  /** Appends the elements of the properties that share a status, if there are any. */
  static void appendGroup(StringBuilder properties, String status, StringBuilder xml) {
    if (!properties.isEmpty()) {
      xml.append("<D:propstat><D:prop>")
          .append(properties)
          .append("</D:prop><D:status>HTTP/1.1 " + status + "</D:status></D:propstat>");
    }
  }

  static void endResponse(StringBuilder xml) {
    xml.append("</D:response>\n");
  }

  static String emptyElement(QName name) {
    return "<" + name.getLocalPart() + " xmlns=\"" + escape(name.getNamespaceURI()) + "\"/>";
  }

  private static String escape(String attribute) {
    return attribute.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
  }
}
