package org.enablegrid.transfer.internal.wire;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;

/** Turns orders into frames. */
public record OrderWriter(Consumer<byte[]> frames) implements Orders {
  private static final int PART_BYTES = 128 << 10;

  @Override
  public void grant(int handle, List<Grant.Scope> scopes, boolean dialOut) {
    send(frame(GRANT, handle).list(scopes, OrderFields::scope).flag(dialOut));
  }

  @Override
  public void survey(int handle, Site site, boolean measure) {
    send(OrderFields.site(frame(SURVEY, handle), site).flag(measure));
  }

  @Override
  public void freeSpace(int handle, FilePath path) {
    send(frame(FREE_SPACE, handle).path(path));
  }

  @Override
  public void feed(int handle, Feeding feeding) {
    send(feeding.write(frame(FEED, handle)));
  }

  /** Sends as many frames as it takes. */
  @Override
  public void orderPart(int handle, byte[] part) {
    for (int start = 0; start < part.length; start += PART_BYTES) {
      int end = Math.min(part.length, start + PART_BYTES);
      send(frame(ORDER_PART, handle).bytes(Arrays.copyOfRange(part, start, end)));
    }
  }

  @Override
  public void order(int handle) {
    send(frame(ORDER, handle));
  }

  @Override
  public void cancel(int handle) {
    send(frame(CANCEL, handle));
  }

  private static FrameWriter frame(int type, int handle) {
    return new FrameWriter(type).number(handle);
  }

  private void send(FrameWriter frame) {
    frames.accept(frame.toFrame());
  }
}
