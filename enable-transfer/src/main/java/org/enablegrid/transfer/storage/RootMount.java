package org.enablegrid.transfer.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.jspecify.annotations.Nullable;

/**
 * The mount that holds a root. Once that has gone, the root's path leads to the empty directory
 * beneath: reading would find every file deleted, and writing would fill another disk.
 */
final class RootMount {
  private static final int MOUNT_POINT_FIELD = 4;

  private final Path realRoot;
  private final Path table;
  private String mount;
  private Object rootKey;

  RootMount(Path realRoot, Path process) throws IOException {
    this.realRoot = realRoot;
    this.table = process.resolve("mountinfo");
    this.rootKey = Inode.keyOf(realRoot);
    List<String> mounts = mountsAbove();
    this.mount = mounts.isEmpty() ? "" : mounts.get(mounts.size() - 1);
  }

  /**
   * Whether the mount is there, or back. The table is read only when the root is not as it was.
   *
   * @param key that of the directory which now has the root's path; null if none has
   */
  synchronized boolean isPresent(@Nullable Object key) throws IOException {
    if (rootKey.equals(key) || mount.isEmpty()) {
      return true;
    }
    List<String> mounts = mountsAbove();
    if (!mounts.contains(mount) || (key != null && !Inode.isAt(realRoot, key))) {
      return false;
    }
    if (key != null) {
      // A file system that came after the server had started is the one to miss from now on.
      mount = mounts.get(mounts.size() - 1);
      rootKey = key;
    }
    return true;
  }

  /** The mount points on the root's path, each with its type, outermost first. See proc(5). */
  private List<String> mountsAbove() throws IOException {
    List<String> mounts = new ArrayList<>();
    if (!Files.isReadable(table)) {
      return mounts;
    }
    String root = escape(new String(NativePaths.toBytes(realRoot), ISO_8859_1)) + "/";
    int longest = 0;
    for (String line : new String(Files.readAllBytes(table), ISO_8859_1).split("\n", -1)) {
      List<String> fields = List.of(line.split(" ", -1));
      int type = fields.indexOf("-") + 1;
      String point = type > MOUNT_POINT_FIELD ? fields.get(MOUNT_POINT_FIELD) : "?";
      if (point.equals("/") || root.startsWith(point + "/")) {
        mounts.add(point.length() >= longest ? mounts.size() : 0, point + " " + fields.get(type));
        longest = Math.max(longest, point.length());
      }
    }
    return mounts;
  }

  private static String escape(String path) {
    return path.replace("\\", "\\134")
        .replace(" ", "\\040")
        .replace("\t", "\\011")
        .replace("\n", "\\012");
  }
}
