package org.enablegrid.transfer.internal.remote.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.ssl.NotSslRecordException;
import java.nio.channels.ClosedChannelException;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.enablegrid.internal.net.ClientTls;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;

/** Says what a status means, and what to do about it. */
final class Refusals {
  private static final Pattern EXPIRY = Pattern.compile("\"exp\"\\s*:\\s*(\\d{1,11})");
  private static final Pattern SUBJECT = Pattern.compile("\"sub\"\\s*:\\s*\"([^\"]{1,200})\"");

  /** To a request in the clear, a TLS port answers 400 or hangs up. */
  private static final String MAYBE_TLS = ", and if that port speaks TLS, write https://";

  private Refusals() {}

  /**
   * @param token the bearer token that was shown, or ""
   */
  static TransferException explain(Location file, Reply reply, String token) {
    HttpMethod method = reply.request().method;
    String answer =
        file
            + ": "
            + reply.from().authority()
            + " answered "
            + method
            + " with "
            + HttpResponseStatus.valueOf(reply.status())
            + "; ";
    if (reply.status() == Reply.BAD_REQUEST && !reply.from().secure()) {
      return new TransferException(Code.INVALID, answer + "check the URL" + MAYBE_TLS);
    }
    return switch (reply.status()) {
      case Reply.NOT_FOUND, Reply.GONE -> Failures.notFound(file);
      case Reply.UNAUTHORIZED ->
          new TransferException(
              Code.UNAUTHENTICATED,
              answer
                  + credentialAdvice(
                      reply,
                      token,
                      "it does not accept the bearer token, so get one that is meant for it"));
      case Reply.FORBIDDEN ->
          new TransferException(
              expiry(token).isPresent() ? Code.UNAUTHENTICATED : Code.PERMISSION_DENIED,
              answer
                  + credentialAdvice(
                      reply, token, "get a token whose scope covers this path and action"));
      case Reply.NOT_ALLOWED, Reply.NOT_IMPLEMENTED ->
          new TransferException(
              Code.PERMISSION_DENIED, answer + "use a server that allows " + method + " there");
      case 407 ->
          new TransferException(
              Code.UNAUTHENTICATED, answer + "give the proxy's user and password in its URL");
      case 409 ->
          new TransferException(
              Code.ALREADY_EXISTS, answer + "see what is in the way at that path");
      case 412 ->
          new TransferException(
              Code.ALREADY_EXISTS,
              answer + "the name is taken, so remove that file or allow replacing it");
      case 411 ->
          new TransferException(
              Code.INVALID, answer + "it takes no stream of unknown length, so copy a file");
      case 413 ->
          new TransferException(Code.INVALID, answer + "ask its operator to allow larger files");
      case 423 -> new TransferException(Code.BUSY, answer + "wait for the lock's owner to finish");
      case 507 -> new TransferException(Code.NO_SPACE, answer + "free some space there");
      case 408, 429, 502, 503, 504 ->
          new TransferException(Code.UNREACHABLE, answer + "try again later");
      default ->
          reply.status() >= 500
              ? new TransferException(Code.STORAGE, answer + "the server's log should say why")
              : new TransferException(
                  Code.INVALID,
                  answer + "check the URL, and whether the server wants a certificate");
    };
  }

  private static String credentialAdvice(Reply reply, String token, String ifShown) {
    if (!token.isEmpty()) {
      return expiry(token).orElse(ifShown);
    }
    return "it was shown no bearer token"
        + (reply.from().secure() ? "" : ", as none is sent in the clear")
        + ", so check your credentials and rights there"
        + (reply.from().secure() ? "; to show it your token, name it in EGRID_TOKEN_HOSTS" : "");
  }

  /** If the token is a JWT whose time is up. Its signature is the server's business. */
  private static Optional<String> expiry(String token) {
    String[] parts = token.split("\\.", -1);
    String claims;
    try {
      claims = parts.length == 3 ? new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8) : "";
    } catch (IllegalArgumentException opaque) {
      return Optional.empty();
    }
    Matcher expiry = EXPIRY.matcher(claims);
    Matcher subject = SUBJECT.matcher(claims);
    Instant end =
        expiry.find() ? Instant.ofEpochSecond(Long.parseLong(expiry.group(1))) : Instant.MAX;
    String whose = subject.find() ? " of " + FilePath.escape(subject.group(1).getBytes(UTF_8)) : "";
    return end.isBefore(Instant.now())
        ? Optional.of("the bearer token" + whose + " expired at " + end + ", so get a new one")
        : Optional.empty();
  }

  /** Why a connection broke, and whether another might fare better. */
  static TransferException broken(Url url, Throwable thrown) {
    Throwable root = thrown;
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof TransferException known) {
        return known;
      }
      root = cause;
    }
    String who = url.host().toString();
    String reason =
        root instanceof ClosedChannelException
            ? "it was closed"
            : FilePath.escape(Failures.describe(root).getBytes(UTF_8));
    String words = reason.toLowerCase(Locale.ROOT);
    if (ClientTls.isUntrusted(thrown)) {
      return new TransferException(
          Code.UNAUTHENTICATED,
          "the certificate of "
              + who
              + " is not trusted ("
              + reason
              + "); check the host's name, or name its authority in SSL_CERT_FILE or X509_CERT_DIR",
          thrown);
    }
    if (root instanceof NotSslRecordException || words.contains("wrong_version_number")) {
      return new TransferException(
          Code.INCOMPATIBLE, who + " does not answer with TLS; check the port and the scheme");
    }
    if (root instanceof SSLException
        && words.contains("alert")
        && words.matches(".*(certificate|unknown_ca|handshake_failure|access_denied).*")) {
      return new TransferException(
          Code.UNAUTHENTICATED,
          who + " refused the handshake (" + reason + "); show it an X.509 proxy that it accepts",
          thrown);
    }
    return new TransferException(
        Code.UNREACHABLE,
        "the connection to "
            + who
            + " broke: "
            + reason
            + "; try again"
            + (url.secure() ? "" : MAYBE_TLS),
        thrown);
  }
}
