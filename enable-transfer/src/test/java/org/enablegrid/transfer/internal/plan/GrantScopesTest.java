package org.enablegrid.transfer.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.Test;

class GrantScopesTest {
  private static final Location TARGET = Location.parse("b:in/");

  @Test
  void aGrantCoversTheNamedFilesAndNothingBesideThem() {
    TransferRequest request =
        TransferRequest.copy(List.of(Location.parse("a:run/x"), Location.parse("a:run/y")), TARGET);

    assertThat(GrantScopes.ofSources(request, request.sources()))
        .containsExactly(
            new Grant.Scope("run/x", Set.of(Grant.Verb.READ)),
            new Grant.Scope("run/y", Set.of(Grant.Verb.READ)));
    assertThat(GrantScopes.ofDestination(request))
        .noneMatch(scope -> scope.verbs().contains(Grant.Verb.DELETE))
        .extracting(Grant.Scope::path)
        .containsExactly("in/x", "in/y");
  }

  @Test
  void removingSourcesOpensNothingBesideThemOrTheirCopies() {
    TransferRequest move =
        TransferRequest.sync(Location.parse("a:run"), Location.parse("b:in"))
            .withRemoveSource(true);

    assertThat(GrantScopes.ofSources(move, move.sources()))
        .allMatch(scope -> scope.path().matches("run|\\.egrid-probe-.*"));
    assertThat(GrantScopes.ofDestination(move))
        .allMatch(scope -> scope.path().matches("in|\\.egrid-probe-.*"));
  }

  @Test
  void pathsThatNoTokenCouldHoldGiveWayToTheirDirectory() {
    List<Location> many =
        IntStream.range(0, 500).mapToObj(n -> Location.parse("a:run/" + n)).toList();
    List<Location> latin1 =
        List.of(Location.of("a", FilePath.of(new byte[] {'r', 'u', 'n', '/', (byte) 0xE9})));

    for (List<Location> sources : List.of(many, latin1)) {
      assertThat(GrantScopes.ofSources(TransferRequest.copy(sources, TARGET), sources))
          .extracting(Grant.Scope::path)
          .containsExactly("run");
    }
  }
}
