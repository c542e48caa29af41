package org.enablegrid.transfer.internal.plan;

import java.util.List;
import java.util.function.BiFunction;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.model.Site;

/**
 * The site whose server runs a transfer for a client.
 *
 * @param site what the request calls it
 * @param storage opens its files, as far as the client's token allows
 * @param siblings its other hosts, each as a site of its own
 */
public record Home(
    String site,
    String transferId,
    String transferDescription,
    BiFunction<Loop, ReadPace, Endpoint> storage,
    List<Site> siblings) {}
