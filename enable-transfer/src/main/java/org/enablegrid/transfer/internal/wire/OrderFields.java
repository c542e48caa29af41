package org.enablegrid.transfer.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;

/** The fields that orders and their reports share. */
final class OrderFields {
  private static final int MAX_HOSTS = 64;
  private static final List<Grant.Verb> VERBS =
      List.of(Grant.Verb.READ, Grant.Verb.CREATE, Grant.Verb.OVERWRITE, Grant.Verb.DELETE);

  private OrderFields() {}

  static void scope(FrameWriter frame, Grant.Scope scope) {
    frame
        .bytes(scope.path().getBytes(UTF_8))
        .list(scope.verbs(), (out, verb) -> out.choice(VERBS, verb));
  }

  static Grant.Scope scope(FrameReader frame) {
    return new Grant.Scope(
        new String(frame.bytes(), UTF_8), Set.copyOf(frame.list(in -> in.choice(VERBS))));
  }

  /** The site's token goes with it, so it must be a grant and never the user's own. */
  static FrameWriter site(FrameWriter frame, Site site) {
    return frame.text(site.name()).list(site.hosts(), FrameWriter::text).text(site.token().get());
  }

  static Site site(FrameReader frame) {
    String name = frame.text();
    List<String> hosts = hosts(frame);
    String token = frame.text();
    return Site.of(name, hosts, () -> token);
  }

  static List<String> hosts(FrameReader frame) {
    List<String> hosts = frame.list(FrameReader::text);
    if (hosts.size() > MAX_HOSTS) {
      throw new MalformedFrameException("a site of more than " + MAX_HOSTS + " hosts");
    }
    return hosts;
  }

  static FrameWriter location(FrameWriter frame, Location location) {
    return frame
        .text(location.site().orElseThrow())
        .path(location.sitePath())
        .flag(location.isDirectory())
        .flag(location.isContents());
  }

  static Location location(FrameReader frame) {
    Location location = Location.of(frame.text(), frame.path());
    location = frame.flag() ? location.asDirectory() : location;
    return frame.flag() ? location.contents() : location;
  }

  static FrameWriter failure(FrameWriter frame, Optional<TransferException> failure) {
    frame.flag(failure.isPresent());
    failure.ifPresent(frame::failure);
    return frame;
  }

  static Optional<TransferException> failure(FrameReader frame) {
    return frame.flag() ? Optional.of(frame.failure()) : Optional.empty();
  }
}
