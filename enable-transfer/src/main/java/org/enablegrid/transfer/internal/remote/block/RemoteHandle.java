package org.enablegrid.transfer.internal.remote.block;

import java.util.function.Consumer;
import org.enablegrid.transfer.internal.wire.Reply;
import org.enablegrid.transfer.model.TransferException;

/** Something open at a site: it sends requests, and takes the replies to them. */
abstract class RemoteHandle implements Reply {
  final ClientSession owner;
  final int id;
  private final Consumer<TransferException> onFailure;

  RemoteHandle(ClientSession owner, Consumer<TransferException> onFailure) {
    this.owner = owner;
    this.onFailure = onFailure;
    this.id = owner.register(this);
  }

  /** The site has sent its last reply. */
  final void finish() {
    owner.unregister(id);
  }

  final void release(boolean discard) {
    if (owner.unregister(id)) {
      owner.requests().close(id, discard);
    }
  }

  @Override
  public final void failed(TransferException failure) {
    finish();
    onFailure.accept(owner.fromSite(failure));
  }

  final void sessionFailed(TransferException failure) {
    onFailure.accept(failure);
  }
}
