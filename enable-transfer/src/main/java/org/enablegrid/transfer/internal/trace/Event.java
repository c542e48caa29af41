package org.enablegrid.transfer.internal.trace;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** One line of a trace. Whoever makes it fills it in, and leaves it alone once it is recorded. */
public final class Event {
  private final Kind kind;
  private final long atMicros;
  private final String host;
  private final Map<Field, Object> fields = new EnumMap<>(Field.class);

  /** Its time is since 1970 while it is on its way, and since the trace began once read back. */
  public Event(Kind kind, long atMicros, String host) {
    this.kind = kind;
    this.atMicros = atMicros;
    this.host = host;
  }

  public Kind kind() {
    return kind;
  }

  public long atMicros() {
    return atMicros;
  }

  public String host() {
    return host;
  }

  /** Each value is a Long or a String. */
  public Map<Field, Object> fields() {
    return Collections.unmodifiableMap(fields);
  }

  public Event with(Field field, long value) {
    fields.put(field, value);
    return this;
  }

  /** Empty text is left out. */
  public Event with(Field field, String text) {
    if (!text.isEmpty()) {
      fields.put(field, text);
    }
    return this;
  }

  /** For a quantity whose 0 means that it is unknown. */
  public Event withKnown(Field field, long value) {
    return value > 0 ? with(field, value) : this;
  }

  public boolean has(Field field) {
    return fields.containsKey(field);
  }

  /** 0 if it is absent. */
  public long number(Field field) {
    return fields.get(field) instanceof Long number ? number : 0;
  }

  /** Empty if it is absent. */
  public String text(Field field) {
    return fields.get(field) instanceof String text ? text : "";
  }

  /** A copy at another time. */
  public Event at(long otherMicros) {
    Event copy = new Event(kind, otherMicros, host);
    copy.fields.putAll(fields);
    return copy;
  }
}
