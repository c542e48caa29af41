package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * A name in a listing: the facts of MLST and MLSD (RFC 3659, 7), or a line of a Unix server's LIST.
 *
 * @param info what the name leads to, where the server follows links; with the root as its path
 * @param isLink whether the name itself is a symbolic link
 */
record Entry(String name, FileInfo info, boolean isLink, String linkTarget) {
  private static final int FILE_MODE = 0644;
  private static final int DIRECTORY_MODE = 0755;
  private static final Pattern TIME =
      Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(?:\\.(\\d{1,9}))?");

  /** Mode, links, owner, maybe group, size, a date of three words, one space, and the name. */
  private static final Pattern UNIX_LINE =
      Pattern.compile(
          "([-a-z])([-rwxsStT]{9})\\S? +\\d+ .{0,200}? (\\d{1,18}) +[A-Za-z]{3} +\\d{1,2} +[\\d:]{4,5} (.+)",
          Pattern.DOTALL);

  /**
   * Without the directory itself and its parent. Where lines end in CRLF, a name may hold an LF.
   */
  static List<Entry> ofListing(String text, boolean facts) throws IOException {
    if (!text.isEmpty() && !text.endsWith("\n")) {
      throw new EOFException("a listing ended within a line");
    }
    List<Entry> entries = new ArrayList<>();
    for (String line : text.split(text.endsWith("\r\n") ? "\r\n" : "\n", -1)) {
      if (!line.isEmpty() && !line.startsWith("total ")) {
        entries.add(facts ? ofFacts(line) : ofUnixLine(line));
      }
    }
    entries.removeIf(Entry::isDots);
    return entries;
  }

  static Entry ofFacts(String line) throws TransferException {
    int space = line.indexOf("; ");
    if (space < 0) {
      throw Faults.malformed("the entry", line);
    }
    Map<String, String> facts = new HashMap<>();
    for (String fact : line.substring(0, space).strip().split(";", -1)) {
      String[] sides = fact.split("=", 2);
      facts.put(sides[0].toLowerCase(Locale.ROOT), sides.length > 1 ? sides[1] : "");
    }
    String type = facts.getOrDefault("type", "").toLowerCase(Locale.ROOT);
    FileInfo.Kind kind =
        switch (type) {
          case "file" -> FileInfo.Kind.FILE;
          case "dir", "cdir", "pdir" -> FileInfo.Kind.DIRECTORY;
          default ->
              type.matches("os\\.unix=s(ym)?link.*") ? FileInfo.Kind.LINK : FileInfo.Kind.SPECIAL;
        };
    String time = facts.get("modify");
    String mode = facts.get("unix.mode");
    String target = facts.get("unix.slink");
    try {
      FileInfo info =
          FileInfo.of(
                  FilePath.ROOT,
                  kind,
                  kind == FileInfo.Kind.FILE ? Long.parseLong(facts.getOrDefault("size", "")) : 0,
                  time == null ? Instant.EPOCH : parseTime(time),
                  mode == null ? usualMode(kind) : Integer.parseInt(mode.replace("o", ""), 8))
              .withVersion(facts.getOrDefault("unique", "").hashCode());
      String name = type.equals("cdir") || type.equals("pdir") ? "." : line.substring(space + 2);
      return new Entry(
          name,
          info,
          target != null || kind == FileInfo.Kind.LINK,
          target != null ? target : facts.getOrDefault("type", "").replaceFirst("^[^:]*:?", ""));
    } catch (IllegalArgumentException notANumber) {
      throw Faults.malformed("the entry", line);
    }
  }

  /** Its time is left out, as LIST gives neither the seconds nor the zone. */
  static Entry ofUnixLine(String line) throws TransferException {
    Matcher fields = UNIX_LINE.matcher(line);
    if (!fields.matches()) {
      throw Faults.malformed("the entry", line);
    }
    FileInfo.Kind kind =
        switch (fields.group(1)) {
          case "-" -> FileInfo.Kind.FILE;
          case "d" -> FileInfo.Kind.DIRECTORY;
          case "l" -> FileInfo.Kind.LINK;
          default -> FileInfo.Kind.SPECIAL;
        };
    int mode =
        Integer.parseInt(fields.group(2).replaceAll("[-ST]", "0").replaceAll("[a-z]", "1"), 2);
    long sizeBytes = kind == FileInfo.Kind.FILE ? Long.parseLong(fields.group(3)) : 0;
    FileInfo info = FileInfo.of(FilePath.ROOT, kind, sizeBytes, Instant.EPOCH, mode);
    String[] sides = fields.group(4).split(" -> ", 2);
    return kind == FileInfo.Kind.LINK && sides.length == 2
        ? new Entry(sides[0], info, true, sides[1])
        : new Entry(fields.group(4), info, kind == FileInfo.Kind.LINK, "");
  }

  static int usualMode(FileInfo.Kind kind) {
    return kind == FileInfo.Kind.DIRECTORY ? DIRECTORY_MODE : FILE_MODE;
  }

  static Instant parseTime(String text) throws TransferException {
    Matcher time = TIME.matcher(text);
    try {
      if (time.matches()) {
        IntUnaryOperator field = group -> Integer.parseInt(time.group(group));
        String nanos = (Objects.toString(time.group(7), "") + "000000000").substring(0, 9);
        return LocalDateTime.of(
                field.applyAsInt(1),
                field.applyAsInt(2),
                field.applyAsInt(3),
                field.applyAsInt(4),
                field.applyAsInt(5))
            .toInstant(ZoneOffset.UTC)
            .plusSeconds(field.applyAsInt(6))
            .plusNanos(Integer.parseInt(nanos));
      }
    } catch (DateTimeException noSuchDay) {
      throw Faults.malformed("the time", text);
    }
    throw Faults.malformed("the time", text);
  }

  static String formatTime(Instant time) {
    return DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT)
        .format(time.atOffset(ZoneOffset.UTC));
  }

  /** The directory itself, or its parent. */
  private boolean isDots() {
    return name.equals(".") || name.equals("..");
  }

  /** A link to a file stands for that file. Any other stays a link, so that no walk can circle. */
  FileInfo in(FilePath directory) throws TransferException {
    FilePath path = directory.resolve(component());
    if (!isLink || info.kind() == FileInfo.Kind.FILE) {
      return info.withPath(path);
    }
    return linkTarget.isEmpty()
        ? FileInfo.of(path, FileInfo.Kind.SPECIAL, 0, info.modified(), info.mode())
        : FileInfo.of(path, FileInfo.Kind.LINK, 0, info.modified(), info.mode())
            .withLinkTarget(linkTarget.getBytes(ISO_8859_1));
  }

  /** The name as one component, so that no listing can lead out of its directory. */
  FilePath component() throws TransferException {
    if (name.isEmpty() || isDots() || name.contains("/") || name.contains("\0")) {
      throw Faults.malformed("the name", name);
    }
    return FilePath.of(name.getBytes(ISO_8859_1));
  }
}
