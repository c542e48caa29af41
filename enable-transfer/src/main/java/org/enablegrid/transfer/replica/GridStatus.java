package org.enablegrid.transfer.replica;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.enablegrid.transfer.model.FilePath;

/** What the catalogue says at one moment. Not for implementing outside Enable. */
public interface GridStatus {
  /** A file or tree that has, or once had, a rule. */
  interface DataSet {
    FilePath path();

    /** By their ids. */
    Map<Long, Rule> rules();

    long files();

    long bytes();

    /** Whether its files have been held against its present rules. Until then the backlog lags. */
    boolean scanned();

    /** The files that are not yet as the rules say. */
    long backlogFiles();

    long backlogBytes();

    /** The part of the backlog that cannot go on as things stand, or has failed five times. */
    long stuckFiles();

    /** What went wrong in the last scan at each site that is not paused. */
    Map<String, String> siteProblems();

    /** How long the last scan waited for the sites' listings. */
    Duration listingTime();
  }

  List<DataSet> dataSets();

  /** The sites that are not active. */
  Map<String, SiteMode> modes();

  /** Those that have been set. */
  List<JobLimit> limits();

  long queuedJobs();

  long runningJobs();

  /** In the catalogue's whole life. */
  long failedJobs();
}
