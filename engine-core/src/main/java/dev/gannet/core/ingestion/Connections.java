package dev.gannet.core.ingestion;

/** Port: the connectors that this process is configured with. */
@FunctionalInterface
public interface Connections {
  /** Throws unless the tenant has an enabled connector of this id. */
  void requireEnabled(String tenant, String id);
}
