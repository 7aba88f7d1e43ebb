package dev.gannet.core.write;

import dev.gannet.core.concurrent.Futures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Lets one tenant's concurrent small writes share a segment and a transaction.
 *
 * <p>A write that finds no commit under way goes at once, so a lone one never waits. Those that
 * arrive meanwhile form the next group, which one of their own threads commits. Nobody is answered
 * before its group is durable. A proposal for a document that another has just changed was planned
 * on an old row, so it is sent back to be planned again rather than fail its whole group.
 */
final class GroupCommit {
  /** A heavier proposal gains nothing from company, and would hold it up. */
  static final int HEAVIEST_MEMBER = 256;

  private record Member(Proposal proposal, CompletableFuture<OptionalLong> version) {}

  private final Function<Proposal, OptionalLong> committer;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition groupEnded = lock.newCondition();
  private final List<Member> waiting = new ArrayList<>();
  private boolean underWay;

  /** {@code committer} returns the active version, or nothing if the plan no longer holds. */
  GroupCommit(Function<Proposal, OptionalLong> committer) {
    this.committer = committer;
  }

  /** Blocks, and answers as the committer does. */
  OptionalLong commit(Proposal proposal) {
    if (proposal.weight() > HEAVIEST_MEMBER) {
      return committer.apply(proposal);
    }
    Member own = new Member(proposal, new CompletableFuture<>());
    List<Member> group = awaitTurn(own);
    if (!group.isEmpty()) {
      lead(group);
    }
    return Futures.await(own.version());
  }

  /**
   * The group for this thread to commit, which starts with its own member; empty if another thread
   * did.
   */
  private List<Member> awaitTurn(Member own) {
    lock.lock();
    try {
      waiting.add(own);
      while (underWay && !own.version().isDone()) {
        groupEnded.awaitUninterruptibly();
      }
      if (own.version().isDone()) {
        return List.of();
      }
      List<Member> group = new ArrayList<>(List.of(own));
      Set<String> ids = new HashSet<>(own.proposal().ids());
      for (Member other : waiting) {
        List<String> theirs = other.proposal().ids();
        if (other.proposal().sharesBasisWith(own.proposal()) && Collections.disjoint(ids, theirs)) {
          ids.addAll(theirs);
          group.add(other);
        }
      }
      underWay = true;
      return group;
    } finally {
      lock.unlock();
    }
  }

  private void lead(List<Member> group) {
    List<String> changed = List.of();
    try {
      Proposal joined = Proposal.join(group.stream().map(Member::proposal).toList());
      changed = joined.ids();
      OptionalLong version = committer.apply(joined);
      group.forEach(member -> member.version().complete(version));
    } catch (RuntimeException | Error e) {
      group.forEach(member -> member.version().completeExceptionally(e));
    } finally {
      endGroup(changed);
    }
  }

  private void endGroup(List<String> ids) {
    lock.lock();
    try {
      underWay = false;
      groupEnded.signalAll();
      Set<String> changed = new HashSet<>(ids);
      for (Member member : waiting) {
        if (!Collections.disjoint(changed, member.proposal().ids())) {
          member.version().complete(OptionalLong.empty());
        }
      }
      waiting.removeIf(member -> member.version().isDone());
    } finally {
      lock.unlock();
    }
  }
}
