package org.enablegrid.transfer.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.engine.SharingProbe;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;

/** The least that one site must allow another for a request. Pure. */
final class GrantScopes {
  /** Beyond this the paths would not fit in a token, and give way to their common directory. */
  private static final int MAX_PATH_BYTES = 2000;

  private static final int BYTES_PER_SCOPE = 32;

  private GrantScopes() {}

  static List<Grant.Scope> ofSources(TransferRequest request, List<Location> sources) {
    Set<Grant.Verb> verbs =
        request.removeSource()
            ? Set.of(Grant.Verb.READ, Grant.Verb.DELETE)
            : Set.of(Grant.Verb.READ);
    List<FilePath> paths = new ArrayList<>();
    for (Location source : sources) {
      // A link may lead anywhere.
      paths.add(request.selection().followLinks() ? FilePath.ROOT : source.sitePath());
    }
    List<Grant.Scope> scopes = new ArrayList<>(scopes(paths, verbs));
    if (request.removeSource()) {
      List<FilePath> probes = paths.stream().map(path -> probe(path.parent(), path)).toList();
      scopes.addAll(scopes(probes, Set.of(Grant.Verb.READ)));
    }
    return scopes;
  }

  static List<Grant.Scope> ofDestination(TransferRequest request) {
    Set<Grant.Verb> verbs = EnumSet.of(Grant.Verb.READ, Grant.Verb.CREATE, Grant.Verb.OVERWRITE);
    List<FilePath> paths = new ArrayList<>(landing(request));
    if (request.removeSource() || request.deletion() != TransferRequest.Deletion.NONE) {
      verbs.add(Grant.Verb.DELETE);
    }
    if (request.removeSource()) {
      FilePath beside = paths.get(0).parent();
      request.sources().forEach(source -> paths.add(probe(beside, source.sitePath())));
    }
    return scopes(paths, verbs);
  }

  /** Where a removal looks for a sign that a file is its own copy. */
  private static FilePath probe(FilePath directory, FilePath source) {
    return directory.resolve(SharingProbe.holderFor(source.name()));
  }

  /** For a site that is fed from this request's destination. */
  static List<Grant.Scope> ofRelay(TransferRequest request) {
    return scopes(landing(request), Set.of(Grant.Verb.READ));
  }

  private static List<FilePath> landing(TransferRequest request) {
    Location destination = request.destination();
    boolean byName =
        request.operation() == TransferRequest.Operation.COPY
            && request.selection().pairs().isEmpty()
            && (destination.isDirectory() || request.sources().size() > 1);
    return byName
        ? request.sources().stream()
            .map(source -> destination.sitePath().resolve(LocalRoot.nameOf(source)))
            .toList()
        : List.of(destination.sitePath());
  }

  private static List<Grant.Scope> scopes(List<FilePath> paths, Set<Grant.Verb> verbs) {
    int bytes = paths.stream().mapToInt(path -> path.toBytes().length + BYTES_PER_SCOPE).sum();
    List<FilePath> few = bytes > MAX_PATH_BYTES ? List.of(commonDirectory(paths)) : paths;
    return few.stream().map(path -> new Grant.Scope(nearestText(path), verbs)).distinct().toList();
  }

  private static FilePath commonDirectory(List<FilePath> paths) {
    FilePath common = paths.get(0);
    for (FilePath path : paths) {
      while (!path.startsWith(common) || common.toBytes().length > MAX_PATH_BYTES) {
        common = common.parent();
      }
    }
    return common;
  }

  /** A token's paths are text, so one that is not UTF-8 gives way to a directory above it. */
  private static String nearestText(FilePath path) {
    String text = new String(path.toBytes(), UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), path.toBytes()) ? text : nearestText(path.parent());
  }
}
