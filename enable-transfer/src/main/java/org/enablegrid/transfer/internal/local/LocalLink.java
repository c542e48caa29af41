package org.enablegrid.transfer.internal.local;

import java.io.Closeable;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.model.FileResult;

/** A symbolic link being made. */
final class LocalLink extends LocalEntry {
  LocalLink(Destination destination, Placement placement, Events events) {
    super(destination, placement, events);
  }

  @Override
  void begin(boolean parentIsNew) {
    runTask(
        () -> {
          Optional<FileResult.Outcome> skipped =
              destination.existing().reasonToSkip(placement, found -> markReplacing());
          if (skipped.isEmpty()) {
            destination.disk.storage().createLink(info.path(), info.linkTarget(), info.modified());
            report(null);
            hasUnflushedName = true;
          }
          return skipped;
        },
        skipped -> skipped.ifPresentOrElse(this::end, this::endWhenFlushed));
  }

  @Override
  void advance() {}

  @Override
  Optional<Closeable> release(boolean discard) {
    return Optional.empty();
  }
}
