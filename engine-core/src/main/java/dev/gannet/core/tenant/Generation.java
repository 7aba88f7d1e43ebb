package dev.gannet.core.tenant;

/** One index of a tenant. Its id is never reused, and every segment names it. */
public record Generation(long id, Recipe recipe) {}
