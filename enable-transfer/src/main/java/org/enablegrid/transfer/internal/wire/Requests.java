package org.enablegrid.transfer.internal.wire;

import java.time.Instant;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * What the end with the coordinator asks of the end with the storage: the calls of an {@link
 * Endpoint}, on handles that the asker numbers. No request waits for the reply to another.
 */
public interface Requests {
  int LIST = 32;
  int MORE = 33;
  int OPEN_SOURCE = 34;
  int READ = 35;
  int DIGEST = 36;
  int OPEN_SINK = 37;
  int KEEP = 38;
  int COMMIT = 39;
  int CLOSE = 40;
  int STAT = 41;
  int DELETE = 42;
  int CREATE_DIRECTORIES = 43;
  int CHECKSUM = 44;
  int END_AT = 45;
  int SHARE = 46;
  int ADOPT = 47;
  int JOIN = 48;
  int OPEN_RELAYED = 49;

  void list(int handle, List<FilePath> roots, int depth);

  void more(int handle, int entries);

  void openSource(int handle, FileInfo file);

  void openRelayed(int handle, FileInfo file);

  void read(int handle, Range range);

  void digest(int handle, Range range);

  void openSink(int handle, Placement placement);

  void keep(int handle, Range range, int crc);

  void endAt(int handle, long sizeBytes, Instant modified);

  void commit(int handle, int wholeCrc);

  void share(int handle);

  void adopt(int handle, Range range, int crc);

  void join(int handle, FileInfo file, String mark);

  void close(int handle, boolean discard);

  void stat(int handle, FilePath path);

  void delete(int handle, FilePath path, boolean recursive);

  void createDirectories(int handle, FilePath path);

  void checksum(int handle, FilePath path, ChecksumAlgorithm algorithm);

  /** The request could not be carried out, or is unknown to this release. Never sent. */
  default void refuse(int handle, TransferException failure) {}

  /** Makes the call that a frame stands for. */
  static void dispatch(FrameReader frame, Requests to) {
    int handle = frame.smallNumber();
    try {
      switch (frame.type()) {
        case LIST -> to.list(handle, frame.list(FrameReader::path), frame.smallNumber());
        case MORE -> to.more(handle, frame.smallNumber());
        case OPEN_SOURCE -> to.openSource(handle, frame.info());
        case OPEN_RELAYED -> to.openRelayed(handle, frame.info());
        case READ -> to.read(handle, frame.range());
        case DIGEST -> to.digest(handle, frame.range());
        case OPEN_SINK ->
            to.openSink(
                handle, new Placement(frame.info(), frame.choice(Choices.IF_EXISTS), frame.text()));
        case KEEP -> to.keep(handle, frame.range(), frame.crc());
        case END_AT -> to.endAt(handle, frame.number(), Instant.ofEpochMilli(frame.number()));
        case SHARE -> to.share(handle);
        case ADOPT -> to.adopt(handle, frame.range(), frame.crc());
        case JOIN -> to.join(handle, frame.info(), frame.text());
        case COMMIT -> to.commit(handle, frame.crc());
        case CLOSE -> to.close(handle, frame.flag());
        case STAT -> to.stat(handle, frame.path());
        case DELETE -> to.delete(handle, frame.path(), frame.flag());
        case CREATE_DIRECTORIES -> to.createDirectories(handle, frame.path());
        case CHECKSUM -> to.checksum(handle, frame.path(), frame.choice(Choices.ALGORITHMS));
        default ->
            throw new TransferException(
                TransferException.Code.INCOMPATIBLE,
                "the server does not know request " + frame.type() + "; upgrade it");
      }
    } catch (TransferException | IllegalArgumentException e) {
      to.refuse(handle, Failures.from(e));
    }
  }
}
