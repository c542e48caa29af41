package org.enablegrid.transfer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumedListingTest implements ResumedListing.Events {
  private final ScriptedSource source = new ScriptedSource();
  private final ResumedListing listing =
      new ResumedListing(source.origin(), Listing.MAX_DEPTH, this);
  private final List<String> heard = new ArrayList<>();

  private void listUntilAnOutage(String... names) {
    listing.start();
    source.send(names);
    source.events.failed(new TransferException(TransferException.Code.UNREACHABLE, "outage"));
    heard.clear();
    listing.start();
  }

  @Test
  void whatWasSeenIsPassedOverThroughSeveralOutages() {
    listUntilAnOutage("/", "a", "b");
    listUntilAnOutage("/", "a");

    source.send("/", "a", "b", "c");
    source.events.listed();

    assertThat(heard).containsExactly("c", "(listed)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/ b a", "/ new a", "/ a c", "/ a b/"})
  void aTreeThatChangedIsListedAfresh(String names) {
    listUntilAnOutage("/", "a", "b");

    source.send(names.split(" "));
    listing.start();
    source.send("/", "a");

    assertThat(heard).containsExactly("(changed)", ".", "a");
  }

  @Test
  void aTreeThatShrankIsNotTakenForFinished() {
    listUntilAnOutage("/", "a", "b");

    source.send("/", "c");
    source.events.listed();

    assertThat(heard).containsExactly("(changed)");
  }

  @Test
  void entriesPassedOverCostNoAllowance() {
    String[] names = new String[2000];
    Arrays.setAll(names, index -> "f" + index);
    listing.allow(names.length);
    listUntilAnOutage(names);

    source.send(names);
    source.send("next");

    assertThat(heard).containsExactly("next");
  }

  @Override
  public void entry(int root, FileInfo info) {
    heard.add(info.path().toString());
  }

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    heard.add("(unreadable)");
  }

  @Override
  public void listed() {
    heard.add("(listed)");
  }

  @Override
  public void changed() {
    heard.add("(changed)");
  }

  @Override
  public void failed(TransferException failure) {
    heard.add("(failed)");
  }
}
