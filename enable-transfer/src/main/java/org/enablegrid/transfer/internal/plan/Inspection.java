package org.enablegrid.transfer.internal.plan;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * What a site says of one name.
 *
 * @param info null if nothing has the name, or if even that could not be learnt
 * @param failure of the checksum if there is an {@code info}, and otherwise of the look itself
 */
public record Inspection(
    @Nullable FileInfo info, @Nullable String sha256, @Nullable TransferException failure) {

  /** On the loop. The description comes last, so that it shows any write during the checksum. */
  static CompletableFuture<Inspection> of(Endpoint endpoint, FilePath path, boolean read) {
    CompletableFuture<Inspection> content =
        read
            ? endpoint
                .checksum(path, ChecksumAlgorithm.SHA256)
                .handle(
                    (hex, thrown) ->
                        new Inspection(null, hex, thrown == null ? null : Failures.from(thrown)))
            : CompletableFuture.completedFuture(new Inspection(null, null, null));
    return content
        .thenCompose(
            sum ->
                sum.failure != null && sum.failure.code() == TransferException.Code.UNREACHABLE
                    ? CompletableFuture.completedFuture(sum)
                    : endpoint.stat(path).thenApply(sum::describedAs))
        .exceptionally(thrown -> new Inspection(null, null, Failures.from(thrown)));
  }

  private Inspection describedAs(Optional<FileInfo> found) {
    return found.filter(each -> each.kind() == FileInfo.Kind.FILE).isPresent()
        ? new Inspection(found.get(), sha256, failure)
        : new Inspection(found.orElse(null), null, null);
  }
}
