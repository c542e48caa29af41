package org.enablegrid.transfer.internal.remote.block;

import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.wire.Carriage;
import org.enablegrid.transfer.internal.wire.Carries;

/**
 * A pair whose near end is another host of this site. Only ranges and their CRCs pass through here.
 */
public record SiblingCarrier(BlockEndpoint sibling, Carriage carriage) implements Carrier {
  @Override
  public Load open(Job job, Events events) {
    return new RemoteLoad(sibling.session(), carriage, job, events);
  }

  private static final class RemoteLoad extends RemoteHandle implements Load {
    private final Carries carries;
    private final Events events;

    RemoteLoad(ClientSession owner, Carriage carriage, Job job, Events events) {
      super(owner, failure -> events.failed(owner.atHost(failure)));
      this.carries = new Carries.Writer(owner.session()::send);
      this.events = events;
      carries.openLoad(id, carriage, job);
    }

    @Override
    public void carry(Range range) {
      carries.carry(id, range);
    }

    @Override
    public void close() {
      if (owner.unregister(id)) {
        carries.closeLoad(id);
      }
    }

    @Override
    public void wanted(List<Range> held) {
      events.joined();
    }

    @Override
    public void placed(Range range, int crc) {
      events.placed(range, crc);
    }
  }
}
