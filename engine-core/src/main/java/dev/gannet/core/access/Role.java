package dev.gannet.core.access;

/** What a caller may do. Each role includes the ones before it; none bypasses an ACL on reads. */
public enum Role {
  READER,
  EDITOR,
  ADMIN;

  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }
}
