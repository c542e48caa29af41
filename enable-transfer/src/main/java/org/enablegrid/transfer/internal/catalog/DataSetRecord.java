package org.enablegrid.transfer.internal.catalog;

import java.util.List;
import org.enablegrid.transfer.internal.rules.Policy;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/**
 * A data set, as it is to be worked on.
 *
 * @param policyNumber a plan is accepted only if the catalogue's is still this
 * @param reviewed whether every file has been held against this policy
 * @param sites where it is looked for, origins first
 */
public record DataSetRecord(
    long id,
    FilePath path,
    Policy policy,
    long policyNumber,
    boolean reviewed,
    List<String> sites) {

  public Location at(String site) {
    return Location.of(site, path);
  }

  public DataSetRecord onlyAt(List<String> some) {
    return new DataSetRecord(id, path, policy, policyNumber, reviewed, some);
  }
}
