package org.enablegrid.transfer.internal.reconcile;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.Marks;
import org.enablegrid.transfer.internal.plan.Errand;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** What one site shows of a data set: the sums of its {@link Marks}, and its files in a spool. */
final class SiteListing implements AutoCloseable {
  interface Visitor {
    void visit(Map<FilePath, Stamp> page) throws TransferException;
  }

  private static final int BUFFER_BYTES = 1 << 16;

  private final long[] sums = new long[Marks.BUCKETS];
  private final FileChannel spool;
  private final DataOutputStream out;
  private long files;
  private @Nullable String problem;
  private boolean reached = true;
  private Duration took = Duration.ZERO;

  SiteListing() throws IOException {
    spool =
        FileChannel.open(
            Files.createTempFile("egrid-listing", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(spool), BUFFER_BYTES));
  }

  /** A site's failure is kept as its {@link #problem}, not thrown. */
  SiteListing take(Grid grid, Location top) throws TransferException {
    long startNanos = System.nanoTime();
    boolean found = false;
    try (Errand errand = grid.errand(top)) {
      FileInfo root = errand.stat();
      found = true;
      if (root.kind() == FileInfo.Kind.DIRECTORY) {
        errand.list(true, info -> add(top, info));
      } else if (root.kind() == FileInfo.Kind.FILE) {
        add(top, root.withPath(FilePath.ROOT));
      } else {
        reached = false;
        problem = top + " is a link or a special file; put the data set itself there";
      }
    } catch (TransferException e) {
      TransferException.Code code = Grid.unlessCancelled(e).code();
      if (found || code != TransferException.Code.NOT_FOUND) {
        problem = e.getMessage();
        // One directory that cannot be read does not make the rest of the site unknown.
        reached =
            files > 0
                && (code == TransferException.Code.PERMISSION_DENIED
                    || code == TransferException.Code.STORAGE
                    || code == TransferException.Code.NOT_FOUND);
      }
    }
    took = Duration.ofNanos(System.nanoTime() - startNanos);
    return this;
  }

  private void add(Location top, FileInfo info) {
    if (info.kind() != FileInfo.Kind.FILE) {
      return;
    }
    if (top.sitePath().toBytes().length + info.path().toBytes().length >= Catalog.MAX_PATH_BYTES) {
      problem =
          top
              + " has a path of over "
              + Catalog.MAX_PATH_BYTES
              + " bytes, which is left out; shorten it";
      return;
    }
    FilePath path = top.sitePath().resolve(info.path());
    int bucket = Marks.bucketOf(path);
    sums[bucket] += Marks.of(path, Stamp.of(info));
    files++;
    try {
      byte[] bytes = path.toBytes();
      out.writeShort(bucket);
      out.writeShort(bytes.length);
      out.write(bytes);
      out.writeLong(info.sizeBytes());
      out.writeLong(info.modified().getEpochSecond());
      out.writeInt(info.modified().get(ChronoField.NANO_OF_SECOND));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  BitSet bucketsUnlike(long[] catalogued) {
    BitSet unlike = new BitSet();
    for (int bucket = 0; bucket < sums.length; bucket++) {
      unlike.set(bucket, sums[bucket] != catalogued[bucket]);
    }
    return unlike;
  }

  /** Gives the files of these buckets, a page at a time. */
  void replay(BitSet buckets, Visitor visitor) throws IOException {
    out.flush();
    DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Channels.newInputStream(spool.position(0)), BUFFER_BYTES));
    Map<FilePath, Stamp> page = new LinkedHashMap<>();
    for (long left = files; left > 0; left--) {
      int bucket = in.readShort();
      byte[] path = in.readNBytes(in.readShort());
      Stamp stamp = new Stamp(in.readLong(), Instant.ofEpochSecond(in.readLong(), in.readInt()));
      if (buckets.get(bucket)) {
        page.put(FilePath.of(path), stamp);
      }
      if (page.size() == Catalog.PAGE_FILES || (left == 1 && !page.isEmpty())) {
        visitor.visit(page);
        page.clear();
      }
    }
  }

  boolean reached() {
    return reached;
  }

  @Nullable String problem() {
    return problem;
  }

  Duration took() {
    return took;
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
