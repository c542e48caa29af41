package org.enablegrid.transfer.internal.dav;

import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.Set;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.enablegrid.transfer.model.FileInfo;

/**
 * PROPPATCH (RFC 4918, section 9.2). No property can be set, which is said of each in turn. A
 * client can tell that from a failed request: rclone then sets a time by sending the file again.
 */
final class PropertyPatch {
  private PropertyPatch() {}

  static void start(Call call) {
    call.exchange().receiveWhole(body -> call.withEntry(entry -> answer(call, entry, body)));
  }

  private static void answer(Call call, FileInfo entry, byte[] body) {
    StringBuilder refused = new StringBuilder();
    namesIn(body).forEach(name -> refused.append(MultiStatusXml.emptyElement(name)));
    StringBuilder xml = new StringBuilder(MultiStatusXml.OPENING);
    MultiStatusXml.beginResponse(entry, xml);
    MultiStatusXml.appendGroup(refused, "403 Forbidden", xml);
    MultiStatusXml.endResponse(xml);
    xml.append(MultiStatusXml.CLOSING);
    call.replyHeaders().set("Content-Type", MultiStatusXml.CONTENT_TYPE);
    call.respond(207);
    call.exchange().write(Unpooled.copiedBuffer(xml, StandardCharsets.UTF_8));
    call.exchange().end();
  }

  /** Those in {@code propertyupdate}, {@code set} or {@code remove}, and {@code prop}. */
  private static Set<QName> namesIn(byte[] body) {
    Set<QName> names = new LinkedHashSet<>();
    try {
      XMLStreamReader xml = PropertyQuery.enter(body, "propertyupdate");
      for (int depth = 1; depth > 0; ) {
        int event = xml.next();
        if (event == XMLStreamConstants.END_ELEMENT) {
          depth--;
        } else if (event == XMLStreamConstants.START_ELEMENT && ++depth == 4) {
          names.add(xml.getName());
        }
      }
    } catch (XMLStreamException e) {
      throw new IllegalArgumentException(
          "the body must be a DAV:propertyupdate element without a DOCTYPE", e);
    }
    if (names.isEmpty() || names.size() > PropertyQuery.MAX_NAMES) {
      throw new IllegalArgumentException(
          "name from 1 to " + PropertyQuery.MAX_NAMES + " properties");
    }
    return names;
  }
}
