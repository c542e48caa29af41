package org.enablegrid.internal.rpc;

import java.io.IOException;

/** An XML-RPC fault. Its code is the HTTP status of the same meaning. */
public final class RpcFault extends IOException {
  public static final int BAD_REQUEST = 400;
  public static final int NEEDS_TOKEN = 401;
  public static final int FORBIDDEN = 403;
  public static final int NOT_FOUND = 404;

  private final int code;

  public RpcFault(int code, String message) {
    super(message);
    this.code = code;
  }

  public int code() {
    return code;
  }
}
