package org.enablegrid.internal.net;

import java.util.concurrent.CompletionStage;

/** Answers the HTTP requests for one path. */
@FunctionalInterface
public interface HttpRoute {
  /** Called on an event loop, so it must not block. A failure is logged and answered with 500. */
  CompletionStage<HttpReply> answer(HttpCall call);
}
