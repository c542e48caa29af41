package org.enablegrid.transfer.internal.wire;

import static java.nio.file.StandardOpenOption.READ;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** Turns requests into frames. */
public record RequestWriter(Consumer<byte[]> frames) implements Requests {
  @Override
  public void list(int handle, List<FilePath> roots, int depth) {
    send(frame(LIST, handle).list(roots, FrameWriter::path).number(depth));
  }

  @Override
  public void more(int handle, int entries) {
    send(frame(MORE, handle).number(entries));
  }

  @Override
  public void openSource(int handle, FileInfo file) {
    send(frame(OPEN_SOURCE, handle).info(file));
  }

  @Override
  public void openRelayed(int handle, FileInfo file) {
    send(frame(OPEN_RELAYED, handle).info(file));
  }

  @Override
  public void read(int handle, Range range) {
    send(frame(READ, handle).range(range));
  }

  @Override
  public void digest(int handle, Range range) {
    send(frame(DIGEST, handle).range(range));
  }

  @Override
  public void openSink(int handle, Placement placement) {
    send(
        frame(OPEN_SINK, handle)
            .info(placement.info())
            .choice(Choices.IF_EXISTS, placement.ifExists())
            .text(placement.claim()));
  }

  @Override
  public void keep(int handle, Range range, int crc) {
    send(frame(KEEP, handle).range(range).crc(crc));
  }

  @Override
  public void endAt(int handle, long sizeBytes, Instant modified) {
    send(frame(END_AT, handle).number(sizeBytes).number(modified.toEpochMilli()));
  }

  @Override
  public void commit(int handle, int wholeCrc) {
    send(frame(COMMIT, handle).crc(wholeCrc));
  }

  @Override
  public void share(int handle) {
    send(frame(SHARE, handle));
  }

  @Override
  public void adopt(int handle, Range range, int crc) {
    send(frame(ADOPT, handle).range(range).crc(crc));
  }

  @Override
  public void join(int handle, FileInfo file, String mark) {
    send(frame(JOIN, handle).info(file).text(mark));
  }

  @Override
  public void close(int handle, boolean discard) {
    send(frame(CLOSE, handle).flag(discard));
  }

  @Override
  public void stat(int handle, FilePath path) {
    send(frame(STAT, handle).path(path));
  }

  @Override
  public void delete(int handle, FilePath path, boolean recursive) {
    send(frame(DELETE, handle).path(path).flag(recursive));
  }

  @Override
  public void createDirectories(int handle, FilePath path) {
    send(frame(CREATE_DIRECTORIES, handle).path(path));
  }

  @Override
  public void checksum(int handle, FilePath path, ChecksumAlgorithm algorithm) {
    send(frame(CHECKSUM, handle).path(path).choice(Choices.ALGORITHMS, algorithm));
  }

  private static FrameWriter frame(int type, int handle) {
    return new FrameWriter(type).number(handle);
  }

  private void send(FrameWriter frame) {
    frames.accept(frame.toFrame());
  }
}
