package org.enablegrid.transfer.internal.dav;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelFuture;
import java.util.List;
import java.util.Locale;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** PROPFIND: streams a listing, and reads on only as fast as the client does. */
final class PropertyListing implements Listing.Events {
  private static final int BATCH_ENTRIES = 256;

  /** A query can be long, and is repeated for each entry. */
  private static final int BATCH_CHARS = 256 << 10;

  private final Call call;
  private final PropertyQuery query;
  private final StringBuilder xml = new StringBuilder(MultiStatusXml.OPENING);
  private @Nullable Listing listing;
  private int awaitedEntries;

  private PropertyListing(Call call, PropertyQuery query) {
    this.call = call;
    this.query = query;
  }

  static void start(Call call) {
    int depth =
        switch (call.headers().get("Depth", "infinity").toLowerCase(Locale.ROOT)) {
          case "0" -> 0;
          case "1" -> 1;
          case "infinity" -> Listing.MAX_DEPTH;
          default -> throw new IllegalArgumentException("the Depth must be 0, 1 or infinity");
        };
    call.exchange()
        .receiveWhole(
            body ->
                call.withEntry(
                    top -> new PropertyListing(call, PropertyQuery.parse(body)).begin(top, depth)));
  }

  private void begin(FileInfo top, int depth) {
    if (!isServed(top)) {
      call.refuse(403, top.path() + " is a link or a special file, which HTTP does not serve");
    } else if (depth == 0 || top.kind() == FileInfo.Kind.FILE) {
      query.describe(top, xml);
      listed();
    } else {
      listing = call.files().list(List.of(top.path()), depth, this);
      call.atEnd(listing::close);
      askForEntries();
    }
  }

  private static boolean isServed(FileInfo entry) {
    return entry.kind() == FileInfo.Kind.FILE || entry.kind() == FileInfo.Kind.DIRECTORY;
  }

  private void askForEntries() {
    int queryChars = query.names().stream().mapToInt(name -> name.toString().length()).sum();
    awaitedEntries = Math.max(2, Math.min(BATCH_ENTRIES, BATCH_CHARS / (queryChars + 1)));
    requireNonNull(listing).request(awaitedEntries);
  }

  @Override
  public void entry(int root, FileInfo info) {
    if (isServed(info)) {
      query.describe(info.withPath(call.path().resolve(info.path())), xml);
    }
    if (--awaitedEntries == 0) {
      send().addListener(written -> askForEntries());
    }
  }

  @Override
  public void listed() {
    xml.append(MultiStatusXml.CLOSING);
    send();
    call.exchange().end();
  }

  private ChannelFuture send() {
    if (!call.exchange().isResponding()) {
      call.replyHeaders().set("Content-Type", MultiStatusXml.CONTENT_TYPE);
      call.respond(207);
    }
    ByteBuf bytes = ByteBufUtil.writeUtf8(call.exchange().channel().alloc(), xml);
    xml.setLength(0);
    return call.exchange().write(bytes);
  }

  /** A listing with a hole would make a client's sync delete what it did not see. */
  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    failed(failure);
  }

  @Override
  public void failed(TransferException failure) {
    requireNonNull(listing).close();
    call.fail(failure);
  }
}
