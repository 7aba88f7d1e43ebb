package dev.gannet.core.tenant;

/** How vectors are compared. A higher similarity is always nearer. */
public enum Metric {
  COSINE,
  DOT,
  /** The similarity is the Euclidean distance, negated. */
  L2
}
