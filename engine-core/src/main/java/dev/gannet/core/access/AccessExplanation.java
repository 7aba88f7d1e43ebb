package dev.gannet.core.access;

import java.util.List;

/** Why a reader may or may not see a document. It holds nothing of the document but its ACL. */
public record AccessExplanation(long version, List<Clause> clauses) {
  /**
   * One clause of the ACL.
   *
   * @param chain from one of the reader's own principals, through the groups that hold it, to one
   *     of the clause's; empty if there is none
   */
  public record Clause(List<String> principals, List<String> chain) {
    public boolean matches() {
      return !chain.isEmpty();
    }
  }

  public boolean visible() {
    return clauses.stream().allMatch(Clause::matches);
  }
}
