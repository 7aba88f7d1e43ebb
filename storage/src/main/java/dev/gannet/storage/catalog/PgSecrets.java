package dev.gannet.storage.catalog;

/** Keys that every node of an installation shares. */
public final class PgSecrets {
  private final Database database;

  public PgSecrets(Database database) {
    this.database = database;
  }

  /** The secret of this name. The first node to ask decides it. */
  public String get(String name, String proposed) {
    database.query("insert into secrets values ($1, $2) on conflict do nothing", name, proposed);
    return database
        .query("select value from secrets where name = $1", name)
        .iterator()
        .next()
        .getString(0);
  }
}
