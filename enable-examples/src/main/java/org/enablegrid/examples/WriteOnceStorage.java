package org.enablegrid.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.storage.Storage;

/** A storage of your own: an archive, whose files are never replaced or removed. */
public record WriteOnceStorage(Storage disk) implements Storage {
  /** Takes the archive's directory and one for the site's key. Serves until Ctrl-C. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length != 2) {
      throw new IllegalArgumentException("give ROOT STATE_DIRECTORY");
    }
    Path state = Files.createDirectories(Path.of(args[1]));
    try (Storage archive =
            new WriteOnceStorage(LocalStorage.open(Path.of(args[0]), List.of(state)));
        TransferServer server =
            TransferServer.builder().stateDirectory(state).storage(archive).build()) {
      server.start();
      Thread.currentThread().join();
    }
  }

  /** A file has one owner from here to its commit, so no other transfer can make it meanwhile. */
  @Override
  public StagedFile stage(FilePath path) throws IOException {
    StagedFile staged = disk.stage(path);
    try {
      refuseIfPresent(path);
      return staged;
    } catch (IOException e) {
      staged.abort();
      throw e;
    }
  }

  @Override
  public void createLink(FilePath path, byte[] target, Instant modified) throws IOException {
    throw refusal(path, "the archive takes no links");
  }

  @Override
  public void delete(FilePath path) throws IOException {
    throw refusal(path, "nothing leaves the archive");
  }

  private void refuseIfPresent(FilePath path) throws IOException {
    if (disk.stat(path).isPresent()) {
      throw refusal(path, "it is archived already; choose another name");
    }
  }

  /** The code tells a client not to retry, and the message reaches its user. */
  private static TransferException refusal(FilePath path, String why) {
    return new TransferException(TransferException.Code.PERMISSION_DENIED, path + ": " + why);
  }

  @Override
  public Optional<FileInfo> stat(FilePath path) throws IOException {
    return disk.stat(path);
  }

  @Override
  public DirectoryReader list(FilePath directory) throws IOException {
    return disk.list(directory);
  }

  @Override
  public ReadableFile open(FilePath path) throws IOException {
    return disk.open(path);
  }

  @Override
  public Optional<byte[]> readJournal(FilePath path) throws IOException {
    return disk.readJournal(path);
  }

  @Override
  public boolean createDirectory(FilePath path) throws IOException {
    return disk.createDirectory(path);
  }

  @Override
  public void setDirectoryAttributes(FilePath directory, Instant modified, int mode)
      throws IOException {
    disk.setDirectoryAttributes(directory, modified, mode);
  }

  @Override
  public void flushDirectory(FilePath directory) throws IOException {
    disk.flushDirectory(directory);
  }

  @Override
  public Duration timePrecision(FilePath directory) throws IOException {
    return disk.timePrecision(directory);
  }

  @Override
  public OptionalLong freeBytes(FilePath path) throws IOException {
    return disk.freeBytes(path);
  }

  @Override
  public void close() throws IOException {
    disk.close();
  }
}
