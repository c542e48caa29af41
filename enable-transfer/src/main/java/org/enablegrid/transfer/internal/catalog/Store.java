package org.enablegrid.transfer.internal.catalog;

import org.enablegrid.transfer.model.TransferException;

/** A way into the catalogue. Work may be run again, so it must change nothing but the tables. */
public interface Store {
  interface Query<T> {
    T run(Tables tables) throws TransferException;
  }

  interface Change {
    void run(Tables tables) throws TransferException;
  }

  /** Takes no lock, so each statement may see a later state. */
  <T> T read(Query<T> query) throws TransferException;

  /** Runs as one transaction, and as the only writer. */
  <T> T write(Query<T> change) throws TransferException;

  default void change(Change change) throws TransferException {
    write(
        tables -> {
          change.run(tables);
          return true;
        });
  }
}
