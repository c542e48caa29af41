package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;

/** Makes the directories of an upload, each once, though its files come on many sessions. */
final class Directories {
  private final Server server;
  private final Set<FilePath> made = ConcurrentHashMap.newKeySet();

  Directories(Server server) {
    this.server = server;
  }

  /** On a session's thread. */
  boolean ensure(FileTree tree, FilePath directory) throws IOException {
    if (!made.contains(directory)) {
      tree.createDirectories(directory);
    }
    return made.add(directory);
  }

  /** From any thread, before something is removed. */
  void forget(FilePath removed) {
    made.removeIf(directory -> directory.startsWith(removed));
  }

  /** On the loop. */
  SinkFile write(Placement placement, SinkFile.Events events) {
    return new Handle(placement, events);
  }

  private final class Handle implements SinkFile {
    private final Placement placement;
    private final Events events;
    private boolean closed;

    Handle(Placement placement, Events events) {
      this.placement = placement;
      this.events = events;
      run(
          session -> ensure(new FileTree(session), placement.info().path()),
          () -> events.wanted(List.of()));
    }

    private void run(Sessions.Task<Boolean> task, Runnable next) {
      server.loop.when(
          server.sessions.submit(task),
          done -> unlessClosed(next),
          failure -> unlessClosed(() -> events.failed(failure)));
    }

    private void unlessClosed(Runnable event) {
      if (!closed) {
        event.run();
      }
    }

    @Override
    public void commit(int wholeCrc) {
      FileInfo info = placement.info();
      run(
          session -> {
            if (placement.ifExists() == IfExists.REPLACE) {
              new FileTree(session).setAttributes(info.path(), info);
            }
            return made.remove(info.path());
          },
          () -> events.ended(FileResult.Outcome.COPIED));
    }

    @Override
    public void write(Block block) {
      block.release();
    }

    @Override
    public void keep(Range range, int crc) {}

    @Override
    public void close(boolean discard) {
      closed = true;
    }
  }
}
