package dev.gannet.core.tenant;

/** One of a tenant's two indexes during a reindex. Searches read the active one. */
public enum Side {
  ACTIVE,
  STANDBY
}
