package org.enablegrid.transfer.internal.wire;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;

/** Turns one handle's replies into frames and blocks, and frames back into replies. */
public class Replies implements Reply {
  private static final int ANSWERED = 64;
  private static final int FAILED = 65;
  private static final int ENTRY = 66;
  private static final int UNREADABLE = 67;
  private static final int LISTED = 68;
  private static final int DIGESTED = 69;
  private static final int SEALED = 70;
  private static final int WANTED = 71;
  private static final int STORED = 72;
  private static final int LOST = 73;
  private static final int ENDED = 74;
  private static final int SHARED = 75;
  private static final int PLACED = 76;

  private final Session session;
  private final int handle;
  private final IntConsumer onLast;

  /**
   * @param onLast is told the handle before its last reply
   */
  public Replies(Session session, int handle, IntConsumer onLast) {
    this.session = session;
    this.handle = handle;
    this.onLast = onLast;
  }

  /** Makes the call that a frame stands for, unless its handle is gone or its type is unknown. */
  public static void dispatch(FrameReader frame, Map<Integer, ? extends Reply> handles) {
    Reply to = handles.get(frame.smallNumber());
    if (to == null) {
      return;
    }
    switch (frame.type()) {
      case ANSWERED ->
          to.answered(frame.flag() ? Optional.of(frame.info()) : Optional.empty(), frame.text());
      case FAILED -> to.failed(frame.failure());
      case ENTRY -> to.entry(frame.smallNumber(), frame.info());
      case UNREADABLE -> to.unreadable(frame.smallNumber(), frame.path(), frame.failure());
      case LISTED -> to.listed();
      case DIGESTED -> to.digested(frame.range(), frame.crc());
      case SEALED -> to.sealed(frame.crc());
      case WANTED -> to.wanted(frame.list(FrameReader::range));
      case STORED -> to.stored(frame.number(), frame.flag());
      case SHARED -> to.shared(frame.text());
      case PLACED -> to.placed(frame.range(), frame.crc());
      case LOST -> to.lost(frame.range());
      case ENDED -> to.ended(frame.choice(Choices.OUTCOMES));
      default -> {
        Reports.read(frame).ifPresent(to::reported);
        Measured.read(frame).ifPresent(to::measured);
      }
    }
  }

  @Override
  public void answered(Optional<FileInfo> info, String text) {
    FrameWriter frame = last(ANSWERED).flag(info.isPresent());
    info.ifPresent(frame::info);
    send(frame.text(text));
  }

  @Override
  public void failed(TransferException failure) {
    send(last(FAILED).failure(failure));
  }

  @Override
  public void entry(int root, FileInfo info) {
    send(frame(ENTRY).number(root).info(info));
  }

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    send(frame(UNREADABLE).number(root).path(path).failure(failure));
  }

  @Override
  public void listed() {
    send(last(LISTED));
  }

  @Override
  public void block(Block block) {
    session.send(handle, block);
  }

  @Override
  public void digested(Range range, int crc) {
    send(frame(DIGESTED).range(range).crc(crc));
  }

  @Override
  public void sealed(int wholeCrc) {
    send(frame(SEALED).crc(wholeCrc));
  }

  @Override
  public void wanted(List<Range> held) {
    send(frame(WANTED).list(held, FrameWriter::range));
  }

  @Override
  public void stored(long bytes, boolean kept) {
    send(frame(STORED).number(bytes).flag(kept));
  }

  @Override
  public void shared(String mark) {
    send(frame(SHARED).text(mark));
  }

  @Override
  public void placed(Range range, int crc) {
    send(frame(PLACED).range(range).crc(crc));
  }

  @Override
  public void lost(Range range) {
    send(frame(LOST).range(range));
  }

  @Override
  public void ended(FileResult.Outcome outcome) {
    send(last(ENDED).choice(Choices.OUTCOMES, outcome));
  }

  private FrameWriter frame(int type) {
    return new FrameWriter(type).number(handle);
  }

  private FrameWriter last(int type) {
    onLast.accept(handle);
    return frame(type);
  }

  private void send(FrameWriter frame) {
    session.send(frame.toFrame());
  }
}
