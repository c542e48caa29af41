package org.enablegrid.transfer.internal.composite;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;

/** Ranges of a file that are leased together: to one member, and to a second if that is late. */
final class Share {
  final PooledFile file;
  final Gaps missing;
  final List<Lease> leases = new ArrayList<>(2);

  Share(PooledFile file, List<Range> ranges) {
    this.file = file;
    this.missing = new Gaps(ranges);
  }

  /** Takes ownership of a block that is known to be right. */
  void pass(Lease from, Block block) {
    if (!missing.fill(block.range())) {
      block.release();
      return;
    }
    if (missing.isEmpty()) {
      if (!leases.get(0).equals(from)) {
        leases.get(0).overtaken();
      }
      close();
    }
    file.pass(block);
  }

  void close() {
    List.copyOf(leases).forEach(Lease::close);
    file.shares.remove(this);
  }

  /** What is missing is queued again once no member has it. */
  void gaveBack() {
    if (leases.isEmpty()) {
      file.shares.remove(this);
      file.requeue(missing.ranges());
    }
  }
}
