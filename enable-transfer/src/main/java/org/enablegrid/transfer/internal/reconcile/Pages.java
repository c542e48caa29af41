package org.enablegrid.transfer.internal.reconcile;

import java.util.Collection;
import java.util.List;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Replica;

/** Walks the files under a path, with one page in memory. */
final class Pages {
  interface Visitor {
    void visit(List<FileRecord> page) throws TransferException;
  }

  private Pages() {}

  /** Returns whether there were any. */
  static boolean under(Store store, FilePath path, Visitor visitor) throws TransferException {
    List<FileRecord> page = store.read(tables -> tables.files().under(path, null));
    boolean found = !page.isEmpty();
    while (!page.isEmpty()) {
      visitor.visit(page);
      if (Thread.currentThread().isInterrupted()) {
        throw Failures.interrupted();
      }
      FilePath last = page.get(page.size() - 1).path();
      page = store.read(tables -> tables.files().under(path, last));
    }
    return found;
  }

  /** The data sets that a path touches, of which there must be one. */
  static List<DataSetRecord> dataSetsAt(Store store, FilePath path) throws TransferException {
    List<DataSetRecord> sets = store.read(tables -> tables.dataSets().overlapping(path));
    if (sets.isEmpty()) {
      throw notCatalogued(path);
    }
    return sets;
  }

  /** The part of a data set that a path names. */
  static FilePath within(DataSetRecord set, FilePath path) {
    return path.startsWith(set.path()) ? path : set.path();
  }

  static TransferException notCatalogued(FilePath path) {
    return new TransferException(
        TransferException.Code.NOT_FOUND,
        "the catalogue has nothing at "
            + Location.of(Replica.GRID, path)
            + "; 'egrid rule add' and 'egrid reconcile' take files in");
  }

  static List<Long> ids(Collection<FileRecord> files) {
    return files.stream().map(FileRecord::id).toList();
  }
}
