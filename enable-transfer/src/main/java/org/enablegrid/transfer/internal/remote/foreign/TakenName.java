package org.enablegrid.transfer.internal.remote.foreign;

import java.util.Optional;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;

/** What becomes of an upload whose name is taken at a foreign server. Pure. */
public final class TakenName {
  private TakenName() {}

  /**
   * Returns the outcome if nothing is to be sent; empty if what was found is to be replaced.
   *
   * @param same whether it has the upload's size and time, as far as the server keeps times
   * @throws TransferException if it is in the way
   */
  public static Optional<FileResult.Outcome> reasonToSkip(
      Location name, FileInfo found, boolean same, IfExists ifExists) throws TransferException {
    boolean isFile = found.kind() == FileInfo.Kind.FILE;
    if (isFile && same && ifExists != IfExists.OVERWRITE) {
      return Optional.of(FileResult.Outcome.UP_TO_DATE);
    }
    if (ifExists == IfExists.SKIP) {
      return Optional.of(FileResult.Outcome.KEPT_EXISTING);
    }
    if (!isFile) {
      String what = found.kind() == FileInfo.Kind.DIRECTORY ? "a directory" : "not a file";
      throw new TransferException(
          TransferException.Code.ALREADY_EXISTS,
          name + " is " + what + "; remove it or choose another name");
    }
    if (ifExists == IfExists.FAIL) {
      throw new TransferException(
          TransferException.Code.ALREADY_EXISTS,
          name + " already exists and differs; remove it, or allow replacing it");
    }
    return Optional.empty();
  }
}
