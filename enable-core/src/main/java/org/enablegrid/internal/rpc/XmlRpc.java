package org.enablegrid.internal.rpc;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.apache.ws.commons.util.NamespaceContextImpl;
import org.apache.xmlrpc.XmlRpcException;
import org.apache.xmlrpc.XmlRpcRequest;
import org.apache.xmlrpc.XmlRpcRequestConfig;
import org.apache.xmlrpc.common.TypeFactory;
import org.apache.xmlrpc.common.TypeFactoryImpl;
import org.apache.xmlrpc.common.XmlRpcHttpRequestConfigImpl;
import org.apache.xmlrpc.common.XmlRpcStreamConfig;
import org.apache.xmlrpc.parser.TypeParser;
import org.apache.xmlrpc.parser.XmlRpcRequestParser;
import org.apache.xmlrpc.parser.XmlRpcResponseParser;
import org.apache.xmlrpc.serializer.BaseXmlWriterFactory;
import org.apache.xmlrpc.serializer.XmlRpcWriter;
import org.enablegrid.internal.util.Futures;
import org.jspecify.annotations.Nullable;
import org.xml.sax.ContentHandler;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Reads and writes XML-RPC documents with Apache XML-RPC, whose extensions stay off. DOCTYPEs and
 * deep nesting are refused. Thread-safe.
 */
public final class XmlRpc {
  private static final String MAX_DEPTH = "32";
  private static final int MAX_IDLE_READERS = 16;

  /** A reader keeps every name that it has seen, so it is reused for only this much input. */
  private static final int READER_LIFETIME_BYTES = 256 * 1024;

  /** A method's name and arguments. */
  public record Call(String method, List<?> parameters) {}

  private record IdleReader(XMLReader reader, long readBytes) {}

  private interface Content {
    void writeTo(XmlRpcWriter writer) throws SAXException;
  }

  private final XmlRpcHttpRequestConfigImpl config = new XmlRpcHttpRequestConfigImpl();
  private final TypeFactory types = new PlainTypes();

  /** Making a reader costs ten times what reading a call does. */
  private final Queue<IdleReader> idleReaders = new ArrayBlockingQueue<>(MAX_IDLE_READERS);

  public Call readCall(byte[] document) throws RpcFault {
    XmlRpcRequestParser parser = new XmlRpcRequestParser(config, types);
    parse(document, parser);
    List<?> parameters = parser.getParams();
    return new Call(
        Objects.requireNonNullElse(parser.getMethodName(), ""),
        parameters == null ? List.of() : parameters);
  }

  /** Returns a response's value, or throws its fault. */
  public Object readResponse(byte[] document) throws RpcFault {
    XmlRpcResponseParser parser = new XmlRpcResponseParser(config, types);
    parse(document, parser);
    if (!parser.isSuccess()) {
      throw new RpcFault(parser.getErrorCode(), String.valueOf(parser.getErrorMessage()));
    }
    try {
      return Objects.requireNonNullElse(parser.getResult(), "");
    } catch (XmlRpcException e) {
      throw new RpcFault(RpcFault.BAD_REQUEST, Futures.describe(e));
    }
  }

  public byte[] writeCall(Call call) {
    return write(writer -> writer.write(new Request(config, call)));
  }

  public byte[] writeResponse(Object value) {
    return write(writer -> writer.write(config, value));
  }

  public byte[] writeFault(RpcFault fault) {
    // It may quote the caller, and XML cannot carry most control characters.
    String message = Futures.describe(fault).replaceAll("\\p{Cntrl}", " ");
    return write(writer -> writer.write(config, fault.code(), message));
  }

  private byte[] write(Content content) {
    ByteArrayOutputStream document = new ByteArrayOutputStream(1024);
    try {
      content.writeTo(
          new XmlRpcWriter(
              config, new BaseXmlWriterFactory().getXmlWriter(config, document), types));
    } catch (SAXException | XmlRpcException e) {
      throw new IllegalArgumentException("XML-RPC cannot carry this: " + e.getMessage(), e);
    }
    return document.toByteArray();
  }

  private void parse(byte[] document, ContentHandler handler) throws RpcFault {
    IdleReader idle = idleReaders.poll();
    XMLReader reader = idle == null ? newReader() : idle.reader();
    reader.setContentHandler(handler);
    try {
      reader.parse(new InputSource(new ByteArrayInputStream(document)));
    } catch (SAXException | IOException | RuntimeException e) {
      throw new RpcFault(RpcFault.BAD_REQUEST, "this is not plain XML-RPC: " + Futures.describe(e));
    }
    long readBytes = document.length + (idle == null ? 0 : idle.readBytes());
    if (readBytes < READER_LIFETIME_BYTES) {
      idleReaders.offer(new IdleReader(reader, readBytes));
    }
  }

  private static XMLReader newReader() {
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      XMLReader reader = factory.newSAXParser().getXMLReader();
      reader.setProperty("jdk.xml.maxElementDepth", MAX_DEPTH);
      // Without a handler of its own, the parser prints errors.
      reader.setErrorHandler(new DefaultHandler());
      return reader;
    } catch (ParserConfigurationException | SAXException e) {
      throw new IllegalStateException("the JDK's XML parser cannot be made safe", e);
    }
  }

  /** No method takes a date, and only dates need the controller that this does without. */
  private static final class PlainTypes extends TypeFactoryImpl {
    PlainTypes() {
      super(null);
    }

    @Override
    public @Nullable TypeParser getParser(
        XmlRpcStreamConfig config, NamespaceContextImpl context, String uri, String name) {
      return name.startsWith("dateTime") ? null : super.getParser(config, context, uri, name);
    }
  }

  private record Request(XmlRpcRequestConfig config, Call call) implements XmlRpcRequest {
    @Override
    public XmlRpcRequestConfig getConfig() {
      return config;
    }

    @Override
    public String getMethodName() {
      return call.method();
    }

    @Override
    public int getParameterCount() {
      return call.parameters().size();
    }

    @Override
    public Object getParameter(int index) {
      return call.parameters().get(index);
    }
  }
}
