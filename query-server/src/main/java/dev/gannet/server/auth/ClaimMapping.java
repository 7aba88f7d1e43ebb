package dev.gannet.server.auth;

import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Role;
import dev.gannet.core.error.GannetException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a provider's claims say who the caller is. Each is a claim's name, or a path of names
 * with dots between them.
 */
public record ClaimMapping(
    String subject, String tenant, String groups, String role, @Nullable String defaultTenant) {

  Caller caller(Map<String, Object> claims) {
    refuseOverage(claims);
    if (!(find(claims, subject) instanceof String user)) {
      throw Credential.refusal(
          "The token has no text in `"
              + subject
              + "`; set `oidc_subject_claim` to the claim that names the user.");
    }
    LocalTokens.Grant grant =
        new LocalTokens.Grant(tenants(claims), role(claims), user, strings(claims, groups), false);
    try {
      return grant.caller();
    } catch (GannetException e) {
      throw Credential.refusal("The token's claims cannot be used: " + e.getMessage());
    }
  }

  /**
   * Entra ID leaves out a long list of groups. Going on without it would hide documents silently.
   */
  private void refuseOverage(Map<String, Object> claims) {
    if ((claims.get("_claim_names") instanceof Map<?, ?> elsewhere && elsewhere.containsKey(groups))
        || (groups.equals("groups") && String.valueOf(claims.get("hasgroups")).equals("true"))) {
      throw Credential.refusal(
          "The user has too many groups for the provider to list in a token. In Entra ID, emit only"
              + " the groups assigned to the application; or turn the groups claim off, and set"
              + " members with PUT /v1/groups/{group}.");
    }
  }

  private List<String> tenants(Map<String, Object> claims) {
    List<String> named = strings(claims, tenant);
    if (!named.isEmpty()) {
      return named;
    }
    if (defaultTenant == null) {
      throw Credential.refusal(
          "The token names no tenant in `"
              + tenant
              + "`; have the provider add that claim, or set `oidc_tenant_claim` or"
              + " `oidc_default_tenant`.");
    }
    return List.of(defaultTenant);
  }

  private Role role(Map<String, Object> claims) {
    List<String> held =
        strings(claims, role).stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    return Stream.of(Role.values())
        .filter(known -> held.contains(known.name().toLowerCase(Locale.ROOT)))
        .max(Comparator.naturalOrder())
        .orElse(Role.READER);
  }

  private static List<String> strings(Map<String, Object> claims, String path) {
    return switch (find(claims, path)) {
      case null -> List.of();
      case String one -> List.of(one);
      case List<?> many when many.stream().allMatch(String.class::isInstance) ->
          many.stream().map(String.class::cast).distinct().toList();
      default ->
          throw Credential.refusal(
              "The token's `"
                  + path
                  + "` must be a string or a list of strings; change the provider's mapping.");
    };
  }

  /** A name may itself hold dots, as a URL does, so the longest that leads somewhere wins. */
  private static @Nullable Object find(Map<?, ?> claims, String path) {
    Object found = claims.get(path);
    for (int dot = path.lastIndexOf('.');
        found == null && dot > 0;
        dot = path.lastIndexOf('.', dot - 1)) {
      if (claims.get(path.substring(0, dot)) instanceof Map<?, ?> inner) {
        found = find(inner, path.substring(dot + 1));
      }
    }
    return found;
  }
}
