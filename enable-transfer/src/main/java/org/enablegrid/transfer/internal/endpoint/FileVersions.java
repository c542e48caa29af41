package org.enablegrid.transfer.internal.endpoint;

import org.enablegrid.transfer.model.FileInfo;

/** Tells one version of a file from another. */
public final class FileVersions {
  private FileVersions() {}

  /** Whether two looks at a path, at one endpoint, found the same version. */
  public static boolean isUnchanged(FileInfo before, FileInfo now) {
    return now.kind() == before.kind()
        && now.sizeBytes() == before.sizeBytes()
        && now.version() == before.version()
        && now.modified().equals(before.modified());
  }
}
