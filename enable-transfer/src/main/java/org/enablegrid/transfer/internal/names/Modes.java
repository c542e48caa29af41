package org.enablegrid.transfer.internal.names;

import java.util.OptionalInt;

/** The permission bits that a copy may be given. Set-id bits on files are never among them. */
public final class Modes {
  private Modes() {}

  public static OptionalInt ofFile(int mode) {
    return checked(mode, 0777);
  }

  public static OptionalInt ofDirectory(int mode) {
    return checked(mode, 03777);
  }

  private static OptionalInt checked(int mode, int allowed) {
    if ((mode & ~allowed) != 0) {
      throw new IllegalArgumentException(
          "mode "
              + Integer.toOctalString(mode)
              + " has bits outside "
              + Integer.toOctalString(allowed));
    }
    return OptionalInt.of(mode);
  }
}
