package dev.gannet.core.write;

import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Principals;
import dev.gannet.core.access.Role;
import dev.gannet.core.ingestion.Run;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a write.
 *
 * @param source the source being synced, which alone may change its documents
 * @param run the run that syncs it; once that has ended, its writes are refused
 * @param limitedTo if present, only documents that these principals can read may be changed
 */
public record Author(
    @Nullable String source, @Nullable String run, @Nullable Principals limitedTo) {
  public static final Author ADMIN = new Author(null, null, null);

  public static Author of(Caller caller) {
    return caller.role().includes(Role.ADMIN) ? ADMIN : new Author(null, null, caller.principals());
  }

  public static Author of(Run run) {
    return new Author(run.request().connection(), run.id(), null);
  }
}
