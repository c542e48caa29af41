package org.enablegrid.transfer.internal.reconcile;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.RetryDelay;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.ReplicaFinding;

/** Says why files are not as their rules ask. */
public final class Troubles {
  private Troubles() {}

  /** The first files of each data set that are stuck, or wait after a failure. */
  public static List<ReplicaFinding> in(Store store, int perDataSet) throws TransferException {
    List<ReplicaFinding> troubles = new ArrayList<>();
    for (DataSetRecord set : store.read(tables -> tables.dataSets().overlapping(FilePath.ROOT))) {
      store
          .read(tables -> tables.files().troubled(set.id(), perDataSet))
          .forEach(file -> troubles.add(of(file)));
    }
    return troubles;
  }

  private static ReplicaFinding of(FileRecord file) {
    FileRecord.Standing standing = file.standing();
    boolean stuck =
        standing.state() == FileRecord.State.STUCK
            || standing.failures() >= RetryDelay.STUCK_FAILURES;
    return new Found(
        stuck ? ReplicaFinding.Kind.STUCK : ReplicaFinding.Kind.FAILED,
        file.at(Replica.GRID),
        String.valueOf(standing.reason()));
  }
}
