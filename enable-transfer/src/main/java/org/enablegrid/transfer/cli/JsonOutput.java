package org.enablegrid.transfer.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Consumer;

/** The one JSON object that a command prints, written as it grows. */
final class JsonOutput {
  private interface Step {
    void run() throws IOException;
  }

  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final Consumer<byte[]> sink;
  private final JsonGenerator generator;

  JsonOutput(Consumer<byte[]> sink) {
    this.sink = sink;
    // Escapes carry the lone surrogates that stand for a name's invalid bytes.
    JsonFactory factory = JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    try {
      generator = factory.createGenerator(pending);
      generator.writeStartObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JsonOutput put(String name, String value) {
    return write(() -> generator.writeStringField(name, value));
  }

  JsonOutput put(String name, long value) {
    return write(() -> generator.writeNumberField(name, value));
  }

  JsonOutput put(String name, boolean value) {
    return write(() -> generator.writeBooleanField(name, value));
  }

  /** A measurement, to three decimal places. */
  JsonOutput putDecimal(String name, double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).setScale(3, RoundingMode.HALF_UP);
    return write(() -> generator.writeNumberField(name, rounded));
  }

  JsonOutput put(String name, List<String> values) {
    array(name);
    for (String value : values) {
      write(() -> generator.writeString(value));
    }
    return end();
  }

  JsonOutput error(String code, String message) {
    return object("error").put("code", code).put("message", message).end();
  }

  JsonOutput array(String name) {
    return write(() -> generator.writeArrayFieldStart(name));
  }

  JsonOutput object(String name) {
    return write(() -> generator.writeObjectFieldStart(name));
  }

  /** Starts an object in an array. */
  JsonOutput element() {
    return write(generator::writeStartObject);
  }

  /** Ends the innermost array or object. */
  JsonOutput end() {
    boolean array = generator.getOutputContext().inArray();
    return write(array ? generator::writeEndArray : generator::writeEndObject);
  }

  /** Ends whatever is open inside the outermost object. */
  JsonOutput toTop() {
    while (generator.getOutputContext().getNestingDepth() > 1) {
      end();
    }
    return this;
  }

  /** Ends the object and its line. Whatever is written afterwards is dropped. */
  void finish() {
    toTop().end().write(() -> generator.writeRaw('\n')).write(generator::close);
  }

  private JsonOutput write(Step step) {
    try {
      if (!generator.isClosed()) {
        step.run();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (pending.size() > 0) {
      sink.accept(pending.toByteArray());
      pending.reset();
    }
    return this;
  }
}
