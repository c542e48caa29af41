package org.enablegrid.transfer.internal.wire;

import java.time.Duration;
import java.util.List;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;

/**
 * What a client asks of a server so that it works with other sites. Handles are those of {@link
 * Requests}.
 */
public interface Orders {
  int GRANT = 50;
  int SURVEY = 51;
  int FREE_SPACE = 52;
  int FEED = 53;
  int ORDER_PART = 54;
  int ORDER = 55;
  int CANCEL = 56;

  /** The most that an order may take, with its lists of files. */
  int MAX_ORDER_BYTES = 24 << 20;

  /** For how long a grant can begin sessions. */
  Duration GRANT_LIFE = Duration.ofMinutes(10);

  /** Asks for a short-lived token, within these scopes and the session's own. */
  void grant(int handle, List<Grant.Scope> scopes, boolean dialOut);

  /**
   * Asks whether the server can connect to a site, and what it knows of that path.
   *
   * @param measure whether to measure a rate that it does not know, for which the site needs a
   *     token
   */
  void survey(int handle, Site site, boolean measure);

  /** Asks how many bytes could be written under a path. The answer is empty if that is unknown. */
  void freeSpace(int handle, FilePath path);

  /** Says where a transfer's files are to be fetched from, in place of its source. */
  void feed(int handle, Feeding feeding);

  /** A piece of the order that follows on this handle. */
  void orderPart(int handle, byte[] part);

  /** Starts the transfer that the parts describe, or follows it if it already runs. */
  void order(int handle);

  /** Stops an order's transfer. Without this it outlives the session. */
  void cancel(int handle);

  /** Makes the call that a frame stands for, and returns false if it is no order. */
  static boolean dispatch(FrameReader frame, Orders to) {
    try {
      switch (frame.type()) {
        case GRANT -> to.grant(frame.smallNumber(), frame.list(OrderFields::scope), frame.flag());
        case SURVEY -> to.survey(frame.smallNumber(), OrderFields.site(frame), frame.flag());
        case FREE_SPACE -> to.freeSpace(frame.smallNumber(), frame.path());
        case FEED -> to.feed(frame.smallNumber(), Feeding.read(frame));
        case ORDER_PART -> to.orderPart(frame.smallNumber(), frame.bytes());
        case ORDER -> to.order(frame.smallNumber());
        case CANCEL -> to.cancel(frame.smallNumber());
        default -> {
          return false;
        }
      }
    } catch (IllegalArgumentException e) {
      throw new MalformedFrameException("an impossible order");
    }
    return true;
  }
}
