package dev.gannet.core.tenant;

import org.jspecify.annotations.Nullable;

/**
 * One index of a tenant. Its id is never reused, and every segment names it.
 *
 * @param modelSource where every node loads its model from; null means the configured model
 */
public record Generation(long id, Recipe recipe, @Nullable String modelSource) {
  public Generation(long id, Recipe recipe) {
    this(id, recipe, null);
  }
}
