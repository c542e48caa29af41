package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a list that may be long, one entry at a time, from a file or standard input. */
final class ListFile {
  static final int MAX_ENTRIES = 5_000_000;

  /** A receipt's line has five paths, whose every byte may be escaped as six. */
  private static final int MAX_LINE_CHARS = 1 << 17;

  /** More than the longest name, so that a list of names ended by NULs shows one. */
  private static final int SNIFFED_BYTES = 8192;

  /** Takes a list's entries. What it throws as IllegalArgumentException gains the line's number. */
  interface Entries {
    /** A line, trimmed, that is neither blank nor a comment. */
    void line(String text);

    /** An entry that a NUL ended, exactly as it is. */
    default void exact(String text) {
      throw new IllegalArgumentException("it is not text; save it as UTF-8");
    }
  }

  private final String title;
  private final Entries entries;
  private int number;
  private int count;

  private ListFile(String title, Entries entries) {
    this.title = title;
    this.entries = entries;
  }

  /** Texts are {@link OsText}. */
  static void read(String name, Context context, Entries entries) throws IOException {
    if (name.equals("-")) {
      new ListFile("standard input", entries).read(context.console().input());
      return;
    }
    Path file = context.environment().path(name);
    try (InputStream in = Files.newInputStream(file)) {
      new ListFile(OsText.show(name), entries).read(in);
    } catch (IOException e) {
      throw Failures.cannot("read", file, e);
    }
  }

  private void read(InputStream raw) throws IOException {
    byte[] start = raw.readNBytes(SNIFFED_BYTES);
    Charset charset = charsetOf(start);
    boolean exact = new String(start, charset).indexOf(0) >= 0;
    Reader in =
        new BufferedReader(
            new InputStreamReader(
                new SequenceInputStream(new ByteArrayInputStream(start), raw), charset));
    StringBuilder entry = new StringBuilder();
    number = 1;
    for (int c = in.read(), before = 0; c >= 0; before = c, c = in.read()) {
      if (exact ? c == 0 : c == '\n' || c == '\r') {
        pass(entry, charset, exact);
        number += c == '\n' && before == '\r' ? 0 : 1;
      } else if (entry.append((char) c).length() > MAX_LINE_CHARS) {
        throw refuse("it is too long to be part of a list; check the file's name");
      }
    }
    pass(entry, charset, exact);
  }

  /** Latin-1 stands for bytes as they are. */
  private Charset charsetOf(byte[] start) {
    String head = new String(start, 0, Math.min(4, start.length), ISO_8859_1);
    if (head.startsWith("\u00fe\u00ff") || head.startsWith("\u00ff\u00fe")) {
      return UTF_16;
    }
    if (head.matches("(?s)([^\\x00]\\x00){2}|(\\x00[^\\x00]){2}")) {
      throw new UsageException(
          title
              + " looks like UTF-16 without a byte order mark; save it as UTF-8, or begin its names with ./");
    }
    return ISO_8859_1;
  }

  private void pass(StringBuilder entry, Charset charset, boolean exact) {
    String text = entry.toString();
    entry.setLength(0);
    if (charset.equals(ISO_8859_1) && !OsText.isAscii(text)) {
      text = OsText.decode(text.getBytes(ISO_8859_1));
    }
    text = exact ? text : TextFile.trim(text);
    if (text.isEmpty() || (!exact && text.startsWith("#"))) {
      return;
    }
    if (++count > MAX_ENTRIES) {
      throw refuse("a list may have " + MAX_ENTRIES + " entries; split it");
    }
    try {
      if (exact) {
        entries.exact(text);
      } else {
        entries.line(text);
      }
    } catch (IllegalArgumentException e) {
      throw refuse(Failures.describe(e));
    }
  }

  private UsageException refuse(String problem) {
    return new UsageException(title + ", line " + number + ": " + problem);
  }
}
