package org.enablegrid.transfer.internal.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.model.FilePath;

/** A trace's events, as the fields of a frame. */
final class EventFrames {
  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final List<Field> FIELDS = List.of(Field.values());

  /** Enough for the longest path with every byte escaped. */
  private static final int MAX_TEXT_CHARS = 4 * FilePath.MAX_BYTES;

  /** A frame ends after this many bytes, which leaves room for the largest event. */
  private static final int FULL_BYTES = 32 << 10;

  private EventFrames() {}

  /** Takes as many off the queue as a frame holds. */
  static byte[] toFrame(Queue<Event> events) {
    FrameWriter frame = new FrameWriter(FrameType.EVENTS);
    while (!events.isEmpty() && frame.sizeBytes() < FULL_BYTES) {
      Event event = events.remove();
      frame.flag(true).choice(KINDS, event.kind()).number(event.atMicros()).text(event.host());
      frame.list(event.fields().entrySet(), EventFrames::write);
    }
    return frame.flag(false).toFrame();
  }

  private static void write(FrameWriter frame, Map.Entry<Field, Object> field) {
    int code = 2 * FIELDS.indexOf(field.getKey());
    if (field.getValue() instanceof Long number) {
      frame.number(code).number(number);
    } else {
      frame.number(code + 1L).text((String) field.getValue());
    }
  }

  /** Kinds and fields of a later release are passed over. */
  static List<Event> read(FrameReader frame) {
    List<Event> events = new ArrayList<>();
    while (frame.flag()) {
      int kind = frame.smallNumber();
      boolean known = kind < KINDS.size() && KINDS.get(kind) != Kind.END;
      Event event =
          new Event(known ? KINDS.get(kind) : Kind.END, frame.signedNumber(), frame.text());
      int chars = event.host().length();
      for (int count = frame.smallNumber(); count > 0; count--) {
        chars += readField(frame, event);
      }
      if (known && chars <= MAX_TEXT_CHARS + 1000) {
        events.add(event);
      }
    }
    return events;
  }

  /** Returns the length of its text. */
  private static int readField(FrameReader frame, Event event) {
    int code = frame.smallNumber();
    String text = code % 2 == 1 ? frame.text() : null;
    long number = text == null ? frame.signedNumber() : 0;
    Field field = code / 2 < FIELDS.size() ? FIELDS.get(code / 2) : null;
    if (field != null && field.isText() && text != null) {
      event.with(field, text);
    } else if (field != null && !field.isText() && text == null) {
      event.with(field, number);
    }
    return text == null ? 0 : text.length();
  }
}
