package org.enablegrid.transfer.internal.serve;

import java.net.InetAddress;
import java.util.function.BooleanSupplier;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.activity.Activities;
import org.enablegrid.transfer.internal.activity.Activity;
import org.enablegrid.transfer.internal.local.Writer;

/**
 * The transfer for which a server does something.
 *
 * @param connected whether it can still be heard from; asked from any thread
 * @param activity counts what is read and written for it
 */
record Caller(
    Rights rights,
    InetAddress address,
    String transferId,
    String description,
    BooleanSupplier connected,
    Activity activity) {

  /** Names the transfer across its sessions. No other token can pass for it. */
  String id() {
    return idOf(transferId);
  }

  String idOf(String otherTransferId) {
    return rights.grant().id() + " " + otherTransferId;
  }

  /** A transfer that the server runs itself for this caller. */
  Caller ordering(String orderId, Activities activities) {
    return new Caller(
        rights.ordering(address),
        address,
        orderId,
        "the server, as ordered by " + description,
        () -> true,
        activities.open(Activity.Protocol.ORDER, rights.grant(), address));
  }

  Writer writer() {
    String tokenMark = ", with token " + rights.grant().id();
    return new Writer(
        id(),
        description + ", from " + address.getHostAddress() + tokenMark,
        connected,
        file -> rights.allows(Grant.Verb.OVERWRITE, file),
        // A resume says whether a CRC matches, and guessing CRCs byte by byte reads a file.
        (file, owner) -> owner.endsWith(tokenMark) || rights.allows(Grant.Verb.READ, file));
  }
}
