package org.enablegrid.transfer.internal.plan;

import java.util.List;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;

/** Gives a request other ends, and keeps its options. A replication becomes a copy. */
public final class Reroute {
  private Reroute() {}

  public static TransferRequest to(TransferRequest request, Location destination) {
    return between(request, request.sources(), destination);
  }

  public static TransferRequest from(TransferRequest request, Location source) {
    return between(request, List.of(source), request.destination());
  }

  private static TransferRequest between(
      TransferRequest old, List<Location> sources, Location destination) {
    TransferRequest bare =
        switch (old.operation()) {
          case COPY, REPLICATE -> TransferRequest.copy(sources, destination);
          case SYNC -> TransferRequest.sync(sources.get(0), destination);
          case CHECK -> TransferRequest.check(sources.get(0), destination);
        };
    return withOverridesOf(old, bare)
        .withViaClient(old.viaClient())
        .withSelection(old.selection())
        .withDeletion(old.deletion())
        .withByChecksum(old.byChecksum())
        .withDryRun(old.dryRun())
        .withDigests(old.digests())
        .withRemoveSource(old.removeSource())
        .withAlso(old.also())
        .withRecursive(old.recursive())
        .withEncryption(old.encrypted())
        .withIfExists(old.ifExists());
  }

  private static TransferRequest withOverridesOf(TransferRequest old, TransferRequest bare) {
    TransferRequest request = bare;
    if (old.streams().isPresent()) {
      request = request.withStreams(old.streams().getAsInt());
    }
    if (old.bufferBytes().isPresent()) {
      request = request.withBufferBytes(old.bufferBytes().getAsInt());
    }
    if (old.limitBytesPerSecond().isPresent()) {
      request = request.withLimitBytesPerSecond(old.limitBytesPerSecond().getAsLong());
    }
    if (old.fileMode().isPresent()) {
      request = request.withFileMode(old.fileMode().getAsInt());
    }
    if (old.directoryMode().isPresent()) {
      request = request.withDirectoryMode(old.directoryMode().getAsInt());
    }
    request = old.deadline().map(request::withDeadline).orElse(request);
    request = old.retryFor().map(request::withRetryFor).orElse(request);
    return old.trace().map(request::withTrace).orElse(request);
  }
}
