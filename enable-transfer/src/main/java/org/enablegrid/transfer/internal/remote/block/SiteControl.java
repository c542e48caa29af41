package org.enablegrid.transfer.internal.remote.block;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.wire.Feeding;
import org.enablegrid.transfer.internal.wire.OrderWriter;
import org.enablegrid.transfer.internal.wire.Orders;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;

/**
 * Gives {@link Orders} to a site, and takes its reports. Lives on the loop, and completes futures
 * there.
 */
public final class SiteControl {
  private final BlockEndpoint endpoint;

  public SiteControl(BlockEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return endpoint.stat(path);
  }

  /** A token for another site to use, which allows no more than these scopes and our own token. */
  public CompletableFuture<String> grant(List<Grant.Scope> scopes, boolean dialOut) {
    return askText((orders, id) -> orders.grant(id, scopes, dialOut));
  }

  /** Whether the site can connect to another. The other's token stays here. */
  public CompletableFuture<Report.Reach> survey(Site other) {
    return ask(
        Report.Reach.class,
        (orders, id) -> orders.survey(id, Site.of(other.name(), other.hosts(), () -> ""), false));
  }

  /** Likewise, and measures the path from there unless it is known. */
  public CompletableFuture<Report.Reach> measure(Site granted) {
    return ask(Report.Reach.class, (orders, id) -> orders.survey(id, granted, true));
  }

  public CompletableFuture<OptionalLong> freeBytes(FilePath path) {
    return askText((orders, id) -> orders.freeSpace(id, path))
        .thenApply(
            text ->
                text.matches("\\d{1,18}")
                    ? OptionalLong.of(Long.parseLong(text))
                    : OptionalLong.empty());
  }

  public CompletableFuture<?> feed(Feeding feeding) {
    return askText((orders, id) -> orders.feed(id, feeding));
  }

  /**
   * Has the site run a transfer, and returns what cancels it.
   *
   * @param lost hears that the order was refused, or that its reports have stopped coming
   */
  public Runnable order(byte[] order, Consumer<Report> reports, Consumer<TransferException> lost) {
    RemoteHandle handle =
        new RemoteHandle(endpoint.session(), lost) {
          @Override
          public void reported(Report report) {
            if (report instanceof Report.Finished) {
              finish();
            }
            reports.accept(report);
          }
        };
    Orders orders = ordersTo(handle.owner);
    orders.orderPart(handle.id, order);
    orders.order(handle.id);
    return () -> orders.cancel(handle.id);
  }

  private CompletableFuture<String> askText(BiConsumer<Orders, Integer> order) {
    return ask(Question.Answer.class, order).thenApply(Question.Answer::text);
  }

  private <T> CompletableFuture<T> ask(Class<T> type, BiConsumer<Orders, Integer> order) {
    ClientSession session = endpoint.session();
    return new Question<>(session, type).ask(id -> order.accept(ordersTo(session), id));
  }

  private static Orders ordersTo(ClientSession site) {
    return new OrderWriter(site.session()::send);
  }
}
