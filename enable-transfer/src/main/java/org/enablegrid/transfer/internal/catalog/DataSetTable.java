package org.enablegrid.transfer.internal.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.enablegrid.transfer.internal.rules.Policy;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.Rule;
import org.jspecify.annotations.Nullable;

/** Data sets, their rules, and the sites at which they are listed. */
public final class DataSetTable {
  private final Sql sql;

  DataSetTable(Sql sql) {
    this.sql = sql;
  }

  /** Returns the rule's id, which is that of an equal rule if there is one. */
  public long addRule(Rule rule) throws TransferException {
    long dataSet = findOrAdd(rule.origin());
    for (Map.Entry<Long, Rule> other : rulesOf(dataSet, rule.origin().sitePath()).entrySet()) {
      if (other.getValue().equals(rule)) {
        return other.getKey();
      }
    }
    long id = sql.count("rule", 1);
    sql.update(
        "INSERT INTO rule VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        id,
        dataSet,
        rule.origin().site().orElseThrow(),
        rule.copies(),
        Columns.of(rule.sites()),
        Columns.of(rule.required()),
        rule.priority(),
        rule.minAge().toMillis(),
        rule.expiry().map(Instant::toEpochMilli).orElse(null));
    for (String site : rule.sites()) {
      sql.update(
          "INSERT INTO listing (data_set_id, site) VALUES (?, ?) ON CONFLICT DO NOTHING",
          dataSet,
          site);
    }
    policyChanged(dataSet);
    return id;
  }

  private long findOrAdd(Location origin) throws TransferException {
    FilePath path = origin.sitePath();
    if (path.toBytes().length > Catalog.MAX_PATH_BYTES) {
      throw new TransferException(
          TransferException.Code.INVALID,
          "the catalogue takes paths of up to "
              + Catalog.MAX_PATH_BYTES
              + " bytes; shorten this one");
    }
    for (DataSetRecord other : overlapping(path)) {
      if (other.path().equals(path)) {
        return other.id();
      }
      throw new TransferException(
          TransferException.Code.INVALID,
          origin
              + " overlaps the data set "
              + other.at(Replica.GRID)
              + ", and data sets do not nest; give the rule that path, or remove its rules and run 'egrid catalog forget'");
    }
    long id = sql.count("data_set", 1);
    sql.update(
        "INSERT INTO data_set (id, path, origin) VALUES (?, ?, ?)",
        id,
        Columns.of(path),
        origin.site().orElseThrow());
    return id;
  }

  /** Returns whether there was such a rule. */
  public boolean removeRule(long id) {
    sql.numbers("SELECT data_set_id FROM rule WHERE id = ?", id).forEach(this::policyChanged);
    return sql.update("DELETE FROM rule WHERE id = ?", id) > 0;
  }

  public List<Long> expiredRules(long nowMillis) {
    return sql.numbers("SELECT id FROM rule WHERE expires_ms <= ?", nowMillis);
  }

  /** What is queued was planned for the old policy, and so is dropped. */
  void policyChanged(long id) {
    sql.update("UPDATE data_set SET policy = policy + 1, scanned_ms = 0 WHERE id = ?", id);
    new JobTable(sql).dropQueued(id);
  }

  public boolean hasPolicyOf(DataSetRecord set) {
    return sql.number("SELECT policy FROM data_set WHERE id = ?", set.id()) == set.policyNumber();
  }

  /** The data set that holds this path, or else those inside it. */
  public List<DataSetRecord> overlapping(FilePath path) {
    List<Long> ids = new ArrayList<>();
    sql.each(
        "SELECT id, path FROM data_set ORDER BY path",
        row -> {
          FilePath other = FilePath.of(row.getBytes(2));
          if (other.startsWith(path) || path.startsWith(other)) {
            ids.add(row.getLong(1));
          }
        });
    return findAll(ids);
  }

  /** Those that ask for a scan, or have rules and were last scanned before then. */
  public List<DataSetRecord> dueForScan(long beforeMillis) {
    return findAll(
        sql.numbers(
            "SELECT id FROM data_set WHERE (scanned_ms = 0"
                + " OR scanned_ms < ? AND id IN (SELECT data_set_id FROM rule))"
                + " AND id NOT IN ("
                + JobTable.BEING_SCANNED
                + ")",
            beforeMillis));
  }

  /** Those with files to plan. A scan under way may be about to find replicas, and is awaited. */
  public List<DataSetRecord> dueForPlanning(long nowMillis) {
    return findAll(
        sql.numbers(
            "SELECT id FROM data_set WHERE reviewed_policy = policy AND scanned_ms > 0"
                + " AND id NOT IN ("
                + JobTable.BEING_SCANNED
                + ")"
                + " AND EXISTS (SELECT 1 FROM file WHERE data_set_id = data_set.id"
                + " AND state <> 'met' AND state = 'waiting' AND retry_ms <= ?)",
            nowMillis));
  }

  private List<DataSetRecord> findAll(List<Long> ids) {
    return ids.stream().flatMap(id -> find(id).stream()).toList();
  }

  /** The policy's number is read first, so that it is never newer than the policy. */
  public Optional<DataSetRecord> find(long id) {
    return sql
        .list(
            "SELECT path, origin, policy, reviewed_policy FROM data_set WHERE id = ?",
            row -> read(id, row),
            id)
        .stream()
        .findFirst();
  }

  private DataSetRecord read(long id, ResultSet row) throws SQLException {
    FilePath path = FilePath.of(row.getBytes(1));
    List<String> sites = new ArrayList<>();
    Set<String> unreached = new HashSet<>();
    sql.each(
        "SELECT site, reached FROM listing WHERE data_set_id = ? ORDER BY site",
        listing -> {
          sites.add(listing.getString(1));
          if (!listing.getBoolean(2)) {
            unreached.add(listing.getString(1));
          }
        },
        id);
    List<Rule> rules = List.copyOf(rulesOf(id, path).values());
    Policy policy = new Policy(row.getString(2), rules, new SiteTable(sql).modes(), unreached);
    sites.sort(Comparator.comparing(site -> !policy.isOrigin(site)));
    return new DataSetRecord(
        id, path, policy, row.getLong(3), row.getLong(3) == row.getLong(4), sites);
  }

  Map<Long, Rule> rulesOf(long id, FilePath path) {
    Map<Long, Rule> rules = new TreeMap<>();
    sql.each(
        "SELECT * FROM rule WHERE data_set_id = ?",
        row -> {
          Rule rule =
              Rule.of(
                      Location.of(row.getString("origin"), path),
                      row.getInt("copies"),
                      Columns.sites(row.getString("sites")))
                  .withRequired(Columns.sites(row.getString("required_sites")))
                  .withPriority(row.getInt("priority"))
                  .withMinAge(Duration.ofMillis(row.getLong("min_age_ms")));
          long expiresMillis = row.getLong("expires_ms");
          rules.put(
              row.getLong("id"),
              expiresMillis == 0 ? rule : rule.withExpiry(Instant.ofEpochMilli(expiresMillis)));
        },
        id);
    return rules;
  }

  public void listed(
      long id, String site, boolean reached, @Nullable String problem, Duration took) {
    sql.update(
        "UPDATE listing SET reached = ?, problem = ?, took_ms = ? WHERE data_set_id = ? AND site = ?",
        reached,
        Columns.message(problem),
        took.toMillis(),
        id,
        site);
  }

  /** Has no effect if the policy has changed since, as that asks for another scan. */
  public void scanned(DataSetRecord set, boolean reviewed, long nowMillis) {
    sql.update(
        "UPDATE data_set SET scanned_ms = ?"
            + (reviewed ? ", reviewed_policy = policy" : "")
            + " WHERE id = ? AND policy = ?",
        nowMillis,
        set.id(),
        set.policyNumber());
  }

  public void askForScans() {
    sql.update("UPDATE data_set SET scanned_ms = 0 WHERE id IN (SELECT data_set_id FROM rule)");
  }

  /** Stops looking at sites that no rule names and that hold nothing; then drops an empty set. */
  public void tidy(long id) {
    DataSetRecord set = find(id).orElse(null);
    if (set == null) {
      return;
    }
    List<Rule> rules = set.policy().rules();
    for (String site : set.sites()) {
      if (rules.stream().noneMatch(rule -> rule.sites().contains(site))
          && sql.number(
                  "SELECT 1 FROM replica WHERE data_set_id = ? AND site = ? LIMIT 1", id, site)
              == 0) {
        sql.update("DELETE FROM listing WHERE data_set_id = ? AND site = ?", id, site);
      }
    }
    if (rules.isEmpty()) {
      sql.update("DELETE FROM data_set WHERE id = ? AND files = 0", id);
    }
  }
}
