package org.enablegrid.transfer.internal.catalog;

/** The catalogue's tables, for the length of one call of {@link Catalog}. */
public final class Tables {
  final Sql sql;

  Tables(Sql sql) {
    this.sql = sql;
  }

  public DataSetTable dataSets() {
    return new DataSetTable(sql);
  }

  public FileQueries files() {
    return new FileQueries(sql);
  }

  public FileFacts facts() {
    return new FileFacts(sql);
  }

  public Backlog backlog() {
    return new Backlog(sql);
  }

  public JobTable jobs() {
    return new JobTable(sql);
  }

  public SiteTable sites() {
    return new SiteTable(sql);
  }
}
