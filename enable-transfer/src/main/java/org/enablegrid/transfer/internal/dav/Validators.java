package org.enablegrid.transfer.internal.dav;

import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.names.HttpDates;
import org.enablegrid.transfer.model.FileInfo;
import org.jspecify.annotations.Nullable;

/** A file's entity tag and date, and the conditions on them (RFC 9110, section 13). */
final class Validators {
  private Validators() {}

  /** Strong: it changes with any write, even one that keeps the size and time. */
  static String tag(FileInfo file) {
    Instant modified = file.modified();
    return "\""
        + Long.toHexString(file.sizeBytes())
        + "-"
        + Long.toHexString(modified.getEpochSecond())
        + "-"
        + Long.toHexString(31 * file.version() + modified.getNano())
        + "\"";
  }

  static String date(FileInfo file) {
    return DateFormatter.format(Date.from(file.modified()));
  }

  /** Whether the request's conditions hold for what is at its path. If not, it is answered. */
  static boolean admit(Call call, Optional<FileInfo> found) {
    HttpHeaders headers = call.headers();
    boolean reads = call.method().equals("GET") || call.method().equals("HEAD");
    boolean expected =
        headers.contains("If-Match")
            ? matches(headers.getAll("If-Match"), found, false)
            : !isNewer(found, headers.get("If-Unmodified-Since")).orElse(false);
    boolean known =
        headers.contains("If-None-Match")
            ? matches(headers.getAll("If-None-Match"), found, true)
            : reads && !isNewer(found, headers.get("If-Modified-Since")).orElse(true);
    if (expected && known && reads) {
      call.succeed(304);
    } else if (!expected || known) {
      call.refuse(
          412, call.path() + " is not as the request's conditions expect; look at it again");
    }
    return expected && !known;
  }

  /** Whether a Range still applies, given the If-Range beside it. */
  static boolean allowRange(@Nullable String ifRange, FileInfo file) {
    return ifRange == null || ifRange.equals(tag(file)) || ifRange.equals(date(file));
  }

  private static boolean matches(List<String> lists, Optional<FileInfo> found, boolean weakToo) {
    if (found.isEmpty()) {
      return false;
    }
    String tag = tag(found.get());
    return Arrays.stream(String.join(",", lists).split(",", -1))
        .map(String::strip)
        .anyMatch(it -> it.equals("*") || it.equals(tag) || (weakToo && it.equals("W/" + tag)));
  }

  /** Empty without a file or a readable date. */
  private static Optional<Boolean> isNewer(Optional<FileInfo> found, @Nullable String date) {
    return Optional.ofNullable(date)
        .flatMap(HttpDates::parse)
        .flatMap(
            since -> found.map(file -> file.modified().getEpochSecond() > since.getEpochSecond()));
  }
}
