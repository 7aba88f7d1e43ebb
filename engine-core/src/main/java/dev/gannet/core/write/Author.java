package dev.gannet.core.write;

import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Principals;
import dev.gannet.core.access.Role;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a write.
 *
 * @param source the source being synced, which alone may change its documents
 * @param limitedTo if present, only documents that these principals can read may be changed
 */
public record Author(@Nullable String source, @Nullable Principals limitedTo) {
  public static final Author ADMIN = new Author(null, null);

  public static Author of(Caller caller) {
    return caller.role().includes(Role.ADMIN) ? ADMIN : new Author(null, caller.principals());
  }

  public static Author source(String name) {
    return new Author(name, null);
  }
}
