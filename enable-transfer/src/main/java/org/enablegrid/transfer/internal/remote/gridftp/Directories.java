package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.remote.foreign.MadeDirectory;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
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
    FileInfo info = placement.info();
    return new MadeDirectory(
        server.loop,
        server.sessions.submit(session -> ensure(new FileTree(session), info.path())),
        () -> server.sessions.submit(session -> finish(new FileTree(session), placement)),
        events);
  }

  private boolean finish(FileTree tree, Placement placement) throws IOException {
    FileInfo info = placement.info();
    if (placement.ifExists() == IfExists.REPLACE) {
      tree.setAttributes(info.path(), info);
    }
    return made.remove(info.path());
  }
}
