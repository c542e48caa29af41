package org.enablegrid.transfer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameWindowTest extends IdleEndpoint {
  private static final int FILES = 16_000;

  private final ArrayDeque<SinkFile.Events> open = new ArrayDeque<>();

  @ParameterizedTest
  @CsvSource({"500, 16000, 16000", "4000, 2000, 2100"})
  void longPathsMakeFewerFilesBeginAtOnceAndAllInTheEnd(int pathBytes, int least, int most) {
    ScriptedSource source = new ScriptedSource();
    Location destination = Location.parse("out/");
    new Coordinator(
            new Loop(new EmbeddedChannel().eventLoop()),
            TransferRequest.copy(Location.parse("site:tree"), destination).withRecursive(true),
            List.of(source.origin()),
            new Target(this, destination, FilePath.ROOT, true),
            new Tally(new TransferListener() {}))
        .start();
    source.send("/");
    for (int i = 0; i < FILES; i++) {
      source.send("x".repeat(pathBytes) + i);
    }

    int ended = 0;
    assertThat(open.size()).isBetween(least, most);
    for (; !open.isEmpty(); ended++) {
      assertThat(open.size()).isLessThanOrEqualTo(most);
      open.remove().ended(FileResult.Outcome.UP_TO_DATE);
    }
    assertThat(ended).isEqualTo(FILES);
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    if (placement.info().kind() == FileInfo.Kind.FILE) {
      open.add(events);
    }
    return (SinkFile)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SinkFile.class},
            (file, method, arguments) -> null);
  }
}
