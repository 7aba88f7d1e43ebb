package dev.gannet.core.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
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

  private Principals closure(Principals reader) {
    Set<String> names = new HashSet<>(reader.names());
    Deque<String> unvisited = new ArrayDeque<>(names);
    while (!unvisited.isEmpty()) {
      for (String group : groupsByMember.getOrDefault(unvisited.pop(), List.of())) {
        if (names.add(group)) {
          unvisited.push(group);
        }
      }
    }
    return new Principals(names);
  }
}
