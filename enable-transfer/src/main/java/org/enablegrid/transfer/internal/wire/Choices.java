package org.enablegrid.transfer.internal.wire;

import java.util.List;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Tuning;

/** The wire's numbers for enum constants are their places here. Lists only ever grow at the end. */
final class Choices {
  static final List<FileInfo.Kind> KINDS =
      List.of(
          FileInfo.Kind.FILE, FileInfo.Kind.DIRECTORY, FileInfo.Kind.LINK, FileInfo.Kind.SPECIAL);

  static final List<IfExists> IF_EXISTS =
      List.of(IfExists.REPLACE, IfExists.SKIP, IfExists.FAIL, IfExists.OVERWRITE);

  static final List<FileResult.Outcome> OUTCOMES =
      List.of(
          FileResult.Outcome.COPIED,
          FileResult.Outcome.UP_TO_DATE,
          FileResult.Outcome.KEPT_EXISTING);

  static final List<ChecksumAlgorithm> ALGORITHMS =
      List.of(
          ChecksumAlgorithm.ADLER32,
          ChecksumAlgorithm.CRC32C,
          ChecksumAlgorithm.MD5,
          ChecksumAlgorithm.SHA256);

  static final List<Terms.Flow> FLOWS =
      List.of(Terms.Flow.NONE, Terms.Flow.TO_DIALLER, Terms.Flow.FROM_DIALLER);

  static final List<Tuning.Limit> LIMITS =
      List.of(
          Tuning.Limit.RECEIVE_WINDOW,
          Tuning.Limit.SEND_BUFFER,
          Tuning.Limit.LOSS,
          Tuning.Limit.LINK,
          Tuning.Limit.CPU,
          Tuning.Limit.DISK,
          Tuning.Limit.RATE_LIMIT);

  private Choices() {}
}
