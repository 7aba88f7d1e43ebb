package dev.gannet.core.ingestion;

import dev.gannet.core.access.Acl;
import java.util.Optional;

/** Port: the connectors that this process is configured with. */
public interface Connections {
  /** Throws unless the tenant has an enabled connector of this id. */
  void requireEnabled(String tenant, String id);

  /** The ACL that the connector is configured with, if there is one and it names one. */
  Optional<Acl> acl(String tenant, String id);
}
