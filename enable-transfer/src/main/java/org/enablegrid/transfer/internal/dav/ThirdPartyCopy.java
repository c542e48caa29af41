package org.enablegrid.transfer.internal.dav;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.serve.Visit;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;

/**
 * WLCG's COPY: the server pulls a file from a URL or pushes one to it, as an ordinary transfer. The
 * response is 202 at once, then performance markers, then a line that says how it ended.
 */
final class ThirdPartyCopy {
  private static final long MARKER_EVERY_NANOS = 5_000_000_000L;
  private static final int FILE_MODE = 0644;
  private static final String FORWARDED = "transferheader";

  /** The transfer's own requests depend on these. */
  private static final Pattern NEVER_FORWARDED =
      Pattern.compile(
          "|host|connection|upgrade|expect|te|range|depth|destination|overwrite|if-.*"
              + "|transfer-encoding|content-(length|range)");

  private final Call call;
  private final Transfer transfer;

  private ThirdPartyCopy(Call call, Transfer transfer) {
    this.call = call;
    this.transfer = transfer;
  }

  static void start(Call call) throws TransferException {
    HttpHeaders headers = call.headers();
    boolean pulls = headers.contains("Source");
    if (pulls == headers.contains("Destination")) {
      throw new IllegalArgumentException("COPY needs either a Source or a Destination header");
    }
    if (!headers.get("Credential", "none").equalsIgnoreCase("none")) {
      throw new IllegalArgumentException(
          "this server takes no delegation; send 'Credential: none' and TransferHeaderAuthorization");
    }
    String url = headers.get(pulls ? "Source" : "Destination");
    Location far = farEnd(url);
    Map<String, String> forwarded = forwarded(headers);
    // A client that means RFC 4918's COPY reads only the status, and would take 202 for a copy.
    if (!pulls && forwarded.isEmpty() && !Names.isElsewhere(url, headers.get("Host", ""))) {
      call.refuse(
          501,
          "COPY within this server needs TransferHeaderAuthorization; or GET the file and PUT it");
      return;
    }
    boolean replace = call.overwrites();
    boolean requiresChecksum = requiresChecksum(headers);
    call.note((pulls ? "from " : "to ") + far);
    call.visit().checkDialOut(far);
    call.visit().check(call.path(), pulls ? Grant.Verb.CREATE : Grant.Verb.READ);
    Location here = Visit.locate(call.path());
    TransferRequest request =
        (pulls ? TransferRequest.copy(far, here) : TransferRequest.copy(here, far))
            .withFileMode(FILE_MODE)
            .withIfExists(replace ? IfExists.OVERWRITE : IfExists.FAIL);
    call.then(
        call.files().stat(call.path()),
        found -> {
          if (found.isEmpty() && !pulls) {
            throw Failures.notFound(call.path());
          } else if (found.isPresent() && found.get().kind() != FileInfo.Kind.FILE) {
            call.refuse(409, call.path() + " is not a file; COPY takes one file at a time");
          } else if (found.isPresent() && pulls && !replace) {
            call.refuse(412, call.path() + " already exists; remove it, or send 'Overwrite: T'");
          } else {
            new ThirdPartyCopy(call, call.visit().start(request, forwarded, requiresChecksum))
                .follow();
          }
        });
  }

  private static boolean requiresChecksum(HttpHeaders headers) {
    String flag = headers.get("RequireChecksumVerification", "false");
    if (!flag.equalsIgnoreCase("true") && !flag.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("RequireChecksumVerification must be true or false");
    }
    return flag.equalsIgnoreCase("true");
  }

  private static Location farEnd(String url) {
    if (!url.matches("(?i)(http|dav)s?://.*")) {
      throw new IllegalArgumentException("the other end must be an http, https, dav or davs URL");
    }
    Location far = Location.parse(new String(url.getBytes(ISO_8859_1), UTF_8));
    if (far.isDirectory()) {
      throw new IllegalArgumentException(far + " names a directory; COPY takes one file at a time");
    }
    return far;
  }

  /** {@code TransferHeaderX} reaches the other end as {@code X}. */
  private static Map<String, String> forwarded(HttpHeaders headers) {
    Map<String, String> forwarded = new HashMap<>();
    for (Map.Entry<String, String> header : headers) {
      if (header.getKey().toLowerCase(Locale.ROOT).startsWith(FORWARDED)) {
        String name = header.getKey().substring(FORWARDED.length());
        if (NEVER_FORWARDED.matcher(name.toLowerCase(Locale.ROOT)).matches()) {
          throw new IllegalArgumentException(
              header.getKey() + " cannot be passed on; leave it out");
        }
        // XRootD knows this one only as it is usually written.
        forwarded.put(
            name.equalsIgnoreCase("Authorization") ? "Authorization" : name, header.getValue());
      }
    }
    return forwarded;
  }

  private void follow() {
    call.replyHeaders().set("Content-Type", "text/perf-marker-stream");
    call.respond(202);
    markRegularly();
    call.then(transfer.result(), this::finish);
  }

  private void markRegularly() {
    if (!call.exchange().over().isDone() && !transfer.result().isDone()) {
      write(marker(transfer.progress()));
      call.loop().after(MARKER_EVERY_NANOS, this::markRegularly);
    }
  }

  private void finish(TransferResult result) {
    String verdict = "success: Created";
    try {
      if (result.orThrow().totals().filesCopied() == 0) {
        verdict = "failure: the destination already exists; remove it, or send 'Overwrite: T'";
      }
    } catch (TransferException why) {
      // Nothing that the other end said may pass for a line of ours.
      verdict = "failure: " + why.getMessage().replaceAll("\\p{Cntrl}", " ");
    }
    call.note(verdict);
    write(marker(result.totals()));
    write(verdict + "\n");
    call.exchange().end();
  }

  private static String marker(Progress progress) {
    return String.join(
        "\n",
        "Perf Marker",
        "\tTimestamp: " + Instant.now().getEpochSecond(),
        "\tStripe Index: 0",
        "\tStripe Bytes Transferred: " + (progress.bytesMoved() + progress.bytesResumed()),
        "\tTotal Stripe Count: 1",
        "End\n");
  }

  private void write(String text) {
    call.exchange().write(Unpooled.copiedBuffer(text, UTF_8));
  }
}
