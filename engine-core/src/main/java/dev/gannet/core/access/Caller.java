package dev.gannet.core.access;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.tenant.Tenants;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking.
 *
 * @param delegate whether it may read as another user
 */
public record Caller(List<String> tenants, Role role, Principals principals, boolean delegate) {

  /** The tenant that a request is for. One that the caller does not hold looks absent. */
  public String tenant(@Nullable String named) {
    if (named == null) {
      if (tenants.size() > 1) {
        throw GannetException.invalid(
            "tenant", "is required, because the token holds several tenants.");
      }
      return tenants.getFirst();
    }
    if (!tenants.contains(named)) {
      throw Tenants.notFound(named);
    }
    return named;
  }

  /** The principals to read with: the caller's own, or those of the user it acts for. */
  public Principals readingAs(@Nullable Principals user) {
    if (user == null) {
      return principals;
    }
    if (!delegate) {
      throw new GannetException(
          ErrorCode.FORBIDDEN, "`as` needs a token made with `gannet token --delegate`.");
    }
    return user;
  }

  public void require(Role needed) {
    if (!role.includes(needed)) {
      String name = needed.name().toLowerCase(Locale.ROOT);
      throw new GannetException(
          ErrorCode.FORBIDDEN,
          "This call needs the role `%1$s`; `gannet token --role %1$s` prints such a token."
              .formatted(name));
    }
  }
}
