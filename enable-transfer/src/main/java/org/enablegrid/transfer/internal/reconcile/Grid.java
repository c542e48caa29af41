package org.enablegrid.transfer.internal.reconcile;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.plan.Errand;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;

/**
 * The sites, as a client reaches them. Every call blocks, and ends when interrupted. Thread-safe.
 */
public final class Grid implements AutoCloseable {
  interface SiteCall<T> {
    T at(String site) throws TransferException;
  }

  private final Set<String> sites;
  private final Function<Location, Errand> errands;
  private final BiFunction<TransferRequest, TransferListener, Transfer> transfers;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new DefaultThreadFactory("enable-replicas", true));

  public Grid(
      Set<String> sites,
      Function<Location, Errand> errands,
      BiFunction<TransferRequest, TransferListener, Transfer> transfers) {
    this.sites = sites;
    this.errands = errands;
    this.transfers = transfers;
  }

  /** A site that this host lacks is out of its reach, and another worker may yet have it. */
  void checkKnown(Collection<String> names) throws TransferException {
    for (String name : names) {
      if (!sites.contains(name)) {
        throw new TransferException(
            TransferException.Code.UNREACHABLE,
            "this host has no usable site named " + name + "; run 'egrid site add' here");
      }
    }
  }

  /** The caller closes it. */
  Errand errand(Location location) throws TransferException {
    checkKnown(location.site().stream().toList());
    return errands.apply(location);
  }

  /** Returns only when the transfer has let go of its files, even if interrupted. */
  TransferResult run(TransferRequest request, TransferListener listener) throws TransferException {
    Transfer transfer;
    try {
      transfer = transfers.apply(request, listener);
    } catch (IllegalArgumentException e) {
      throw Failures.from(e);
    }
    try {
      return transfer.result().get();
    } catch (InterruptedException e) {
      transfer.cancel();
      transfer.result().join();
      throw Failures.interrupted();
    } catch (ExecutionException e) {
      throw Failures.from(e);
    }
  }

  /** Calls all the sites at once. The answers are in their order. */
  <T> Map<String, T> atEach(List<String> names, SiteCall<T> call) throws TransferException {
    List<Callable<T>> calls = names.stream().<Callable<T>>map(site -> () -> call.at(site)).toList();
    Map<String, T> answers = new LinkedHashMap<>();
    try {
      Iterator<String> site = names.iterator();
      for (Future<T> answer : threads.invokeAll(calls)) {
        answers.put(site.next(), answer.get());
      }
      return answers;
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    } catch (ExecutionException e) {
      throw Failures.from(e);
    }
  }

  Executor threads() {
    return threads;
  }

  /** A cancellation says nothing of a site, so it must never be recorded as its failure. */
  static TransferException unlessCancelled(TransferException failure) throws TransferException {
    if (failure.code() == TransferException.Code.CANCELLED) {
      throw failure;
    }
    return failure;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
