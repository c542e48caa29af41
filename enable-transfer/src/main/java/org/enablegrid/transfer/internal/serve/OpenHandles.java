package org.enablegrid.transfer.internal.serve;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.enablegrid.transfer.internal.engine.Coordinator;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;

/** One session's handles on files, and the memory that they hold. Lives on its loop. */
final class OpenHandles {
  /** A client keeps fewer entries under way, so only a broken one gets here. */
  private static final int MAX_HANDLES = 2 * Coordinator.MAX_ACTIVE_ENTRIES;

  private static final int MAX_NAME_BYTES = 32 << 20;

  /** About what the objects behind an open file take. */
  private static final int HANDLE_BYTES = 1024;

  private final Map<Integer, Integer> nameBytesByHandle = new HashMap<>();
  private long nameBytes;

  /**
   * @param bytes those of its paths, and of a link's target
   */
  void add(int handle, int bytes) {
    if (nameBytesByHandle.size() == MAX_HANDLES || nameBytesByHandle.containsKey(handle)) {
      throw new MalformedFrameException(
          "a handle in use, or more than " + MAX_HANDLES + " at once");
    }
    if (nameBytes + bytes > MAX_NAME_BYTES) {
      throw new MalformedFrameException("more than " + MAX_NAME_BYTES + " bytes of paths at once");
    }
    nameBytesByHandle.put(handle, bytes);
    nameBytes += bytes;
  }

  void remove(int handle) {
    Integer bytes = nameBytesByHandle.remove(handle);
    nameBytes -= bytes == null ? 0 : bytes;
  }

  List<Integer> all() {
    return List.copyOf(nameBytesByHandle.keySet());
  }

  /** A path is held whole, and once more as its directory. */
  long heldBytes() {
    return 2 * nameBytes + (long) HANDLE_BYTES * nameBytesByHandle.size();
  }
}
