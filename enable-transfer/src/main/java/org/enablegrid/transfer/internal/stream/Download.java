package org.enablegrid.transfer.internal.stream;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;

/** Writes a file to a stream, in order. */
public final class Download implements Pump {
  private final Fetcher fetcher;
  private final OutputStream out;
  private volatile OptionalLong sizeBytes = OptionalLong.empty();
  private final AtomicLong movedBytes = new AtomicLong();

  public Download(Fetcher fetcher, OutputStream out) {
    this.fetcher = fetcher;
    this.out = out;
  }

  @Override
  public FileResult.Outcome run() throws IOException {
    FileInfo info = fetcher.awaitOpen();
    sizeBytes = OptionalLong.of(info.sizeBytes());
    ReadAhead readAhead = new ReadAhead(fetcher, info.sizeBytes());
    CRC32C writtenCrc = new CRC32C();
    int sourceCrc = 0;
    while (movedBytes.get() < info.sizeBytes()) {
      Wanted chunk = readAhead.chunkAt(movedBytes.get(), info.sizeBytes() - movedBytes.get());
      byte[] bytes = chunk.await();
      if (fetcher.isStopped()) {
        throw new ClosedChannelException();
      }
      writtenCrc.update(bytes);
      sourceCrc = Crc32c.combine(sourceCrc, chunk.sourceCrc(), bytes.length);
      if ((int) writtenCrc.getValue() != sourceCrc) {
        throw new TransferException(
            TransferException.Code.CORRUPT,
            info.path() + " does not have its source's checksum; check the memory of this host");
      }
      write(bytes, movedBytes.get() + bytes.length == info.sizeBytes());
      movedBytes.addAndGet(bytes.length);
    }
    return FileResult.Outcome.COPIED;
  }

  private void write(byte[] bytes, boolean last) throws TransferException {
    try {
      out.write(bytes);
      if (last) {
        out.flush();
      }
    } catch (IOException e) {
      throw new TransferException(
          TransferException.Code.STORAGE, "cannot write the output: " + Failures.describe(e), e);
    }
  }

  @Override
  public void stop(TransferException why) {
    fetcher.stop(why);
  }

  @Override
  public OptionalLong sizeBytes() {
    return sizeBytes;
  }

  @Override
  public long movedBytes() {
    return movedBytes.get();
  }
}
