package org.enablegrid.transfer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source cannot have anything made but the tree that it was asked for. */
class HostileListingTest extends IdleEndpoint {
  private final ScriptedSource source = new ScriptedSource();
  private final List<String> begun = new ArrayList<>();

  private CompletableFuture<Optional<TransferException>> copy(boolean recursive) {
    Location destination = Location.parse("out/");
    TransferRequest request =
        TransferRequest.copy(Location.parse("site:tree"), destination).withRecursive(recursive);
    return new Coordinator(
            new Loop(new EmbeddedChannel().eventLoop()),
            request,
            List.of(source.origin()),
            new Target(this, destination, FilePath.ROOT, true),
            new Tally(new TransferListener() {}))
        .start();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"stray", ". stray", "/ unlisted/stray", "/ file file/stray", "/ a/ b/ a/stray"})
  void anEntryOutsideTheDirectoryBeingListedStopsTheCopy(String names) {
    CompletableFuture<Optional<TransferException>> done = copy(true);

    source.send(names.split(" "));

    assertThat(done.getNow(Optional.empty()).map(TransferException::code))
        .contains(TransferException.Code.INCOMPATIBLE);
    assertThat(begun).noneMatch(path -> path.endsWith("stray"));
  }

  @Test
  void aCopyThatIsNotRecursiveTakesNoTree() {
    CompletableFuture<Optional<TransferException>> done = copy(false);

    source.send("/", "stray");

    assertThat(done).isDone();
    assertThat(begun).isEmpty();
  }

  @Test
  void anAbsoluteNameLandsInsideTheDestination() {
    CompletableFuture<Optional<TransferException>> done = copy(true);

    source.send("/", "/etc/", "/etc/passwd");

    assertThat(done).isNotDone();
    assertThat(begun).containsExactly("tree", "tree/etc", "tree/etc/passwd");
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    begun.add(placement.info().path().toString());
    return (SinkFile)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SinkFile.class},
            (file, method, arguments) -> null);
  }
}
