package dev.gannet.core.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A tenant's groups at one version. Groups may hold groups, even in a cycle. */
public final class Memberships {
  public static final Memberships NONE = new Memberships(Map.of());

  private static final int CACHED_NAMES = 500_000;

  private final Map<String, List<String>> membersByGroup;
  private final Map<String, List<String>> groupsByMember = new HashMap<>();
  private final Cache<Principals, Principals> expanded =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_NAMES)
          .weigher((Principals _, Principals all) -> all.names().size())
          .build();

  private Memberships(Map<String, List<String>> membersByGroup) {
    this.membersByGroup = membersByGroup;
    membersByGroup.forEach(
        (group, members) ->
            members.forEach(
                member ->
                    groupsByMember.computeIfAbsent(member, _ -> new ArrayList<>(1)).add(group)));
  }

  /** These groups with some member lists replaced. */
  public Memberships with(Map<String, List<String>> changed) {
    if (changed.isEmpty()) {
      return this;
    }
    Map<String, List<String>> merged = new HashMap<>(membersByGroup);
    merged.putAll(changed);
    merged.values().removeIf(List::isEmpty);
    return new Memberships(merged);
  }

  /** The reader's principals, and every group that they lead to. */
  public Principals expand(Principals reader) {
    return groupsByMember.isEmpty() ? reader : expanded.get(reader, this::closure);
  }

  /** For each clause of the ACL, one of the shortest ways in which the reader meets it. */
  public List<AccessExplanation.Clause> explain(Acl acl, Principals reader) {
    Map<String, String> through = walk(reader);
    return acl.clauses().stream()
        .map(clause -> new AccessExplanation.Clause(clause, chain(through, Set.copyOf(clause))))
        .toList();
  }

  private static List<String> chain(Map<String, String> through, Set<String> clause) {
    Deque<String> chain = new ArrayDeque<>();
    String name = through.keySet().stream().filter(clause::contains).findFirst().orElse(null);
    while (name != null && !name.equals(chain.peekFirst())) {
      chain.addFirst(name);
      name = through.get(name);
    }
    return List.copyOf(chain);
  }

  private Principals closure(Principals reader) {
    return new Principals(new HashSet<>(walk(reader).keySet()));
  }

  /** Each name that the reader has, nearest first, with the member that led to it, or itself. */
  private Map<String, String> walk(Principals reader) {
    Map<String, String> through = new LinkedHashMap<>();
    reader.names().forEach(name -> through.put(name, name));
    Deque<String> unvisited = new ArrayDeque<>(reader.names());
    while (!unvisited.isEmpty()) {
      String member = unvisited.removeFirst();
      for (String group : groupsByMember.getOrDefault(member, List.of())) {
        if (through.putIfAbsent(group, member) == null) {
          unvisited.addLast(group);
        }
      }
    }
    return through;
  }
}
