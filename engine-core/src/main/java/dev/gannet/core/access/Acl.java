package dev.gannet.core.access;

import dev.gannet.core.Limits;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.BinaryInput;
import dev.gannet.core.io.BinaryOutput;
import java.util.List;
import java.util.regex.Pattern;

/** Who may read a document: a reader needs one principal from every clause. */
public record Acl(List<List<String>> clauses) {
  public static final Acl EVERYONE = new Acl(List.of(List.of(Principals.EVERYONE)));
  public static final Acl NOBODY = new Acl(List.of(List.of()));

  /** A comma ends a principal only before the next one, since directory names hold commas. */
  private static final Pattern BETWEEN_PRINCIPALS =
      Pattern.compile(",\\s*(?=user:|group:|everyone(,|$))");

  public Acl {
    // No clause at all would admit every reader.
    clauses = clauses.isEmpty() ? List.of(List.of()) : List.copyOf(clauses);
  }

  /**
   * Reads repeated options or parameters, each of which may be a list with commas. An empty one
   * adds nobody.
   */
  public static Acl parse(List<String> values) {
    return anyOf(
        values.stream()
            .filter(value -> !value.isEmpty())
            .flatMap(BETWEEN_PRINCIPALS::splitAsStream)
            .toList());
  }

  public static Acl anyOf(List<String> principals) {
    return allOf(List.of(principals));
  }

  /** Checks what a user wrote, and sorts it so that equal permissions are equal values. */
  public static Acl allOf(List<List<String>> clauses) {
    if (clauses.size() > Limits.ACL_CLAUSES
        || clauses.stream().mapToInt(List::size).sum() > Limits.PRINCIPALS) {
      throw GannetException.invalid(
          "acl",
          "may hold at most "
              + Limits.ACL_CLAUSES
              + " lists and "
              + Limits.PRINCIPALS
              + " principals.");
    }
    return new Acl(
        clauses.stream()
            .map(
                clause ->
                    clause.stream()
                        .map(name -> Principals.parse("acl", name))
                        .distinct()
                        .sorted()
                        .toList())
            .toList());
  }

  public boolean allows(Principals reader) {
    for (List<String> clause : clauses) {
      if (clause.stream().noneMatch(reader.names()::contains)) {
        return false;
      }
    }
    return true;
  }

  public void writeTo(BinaryOutput out) {
    out.putList(clauses, clause -> out.putList(clause, out::putString));
  }

  public static Acl readFrom(BinaryInput in) {
    return new Acl(in.getList(() -> in.getList(in::getString)));
  }
}
