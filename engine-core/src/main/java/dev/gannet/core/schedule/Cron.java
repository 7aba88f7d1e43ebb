package dev.gannet.core.schedule;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks a five-field cron expression here, so that a bad file is refused before it changes
 * anything.
 */
public final class Cron {
  private static final Pattern RANGE =
      Pattern.compile("(?:\\*|(\\w{1,9})(?:-(\\w{1,9}))?)(?:/(\\d{1,4}))?");
  private static final int DAY_OF_MONTH = 2;
  private static final int DAY_OF_WEEK = 4;

  private record Field(String name, int least, int most, List<String> words) {}

  private static final List<Field> FIELDS =
      List.of(
          new Field("minute", 0, 59, List.of()),
          new Field("hour", 0, 23, List.of()),
          new Field("day of the month", 1, 31, List.of()),
          new Field(
              "month",
              1,
              12,
              List.of("jan feb mar apr may jun jul aug sep oct nov dec".split(" ", -1))),
          new Field(
              "day of the week", 0, 7, List.of("sun mon tue wed thu fri sat".split(" ", -1))));

  private Cron() {}

  static String checked(String expression) {
    List<String> fields = fields(expression);
    if (fields.size() != FIELDS.size()) {
      throw GannetException.invalid(
          "cron",
          "must have five fields: minute, hour, day of the month, month and day of the week.");
    }
    for (int i = 0; i < fields.size(); i++) {
      Field field = FIELDS.get(i);
      for (String range : fields.get(i).split(",", -1)) {
        if (!isValid(range, field)) {
          throw GannetException.invalid(
              "cron",
              "has `%s` as the %s, which takes `*`, %d to %d, rising ranges and steps."
                  .formatted(Spelling.shorten(range), field.name(), field.least(), field.most()));
        }
      }
    }
    return expression;
  }

  /**
   * Cron fires on either of two restricted days, and Temporal only on both, so it gets each apart.
   */
  public static List<String> alternatives(String expression) {
    List<String> fields = fields(expression);
    if (fields.get(DAY_OF_MONTH).startsWith("*") || fields.get(DAY_OF_WEEK).startsWith("*")) {
      return List.of(String.join(" ", fields));
    }
    return Stream.of(DAY_OF_WEEK, DAY_OF_MONTH)
        .map(
            free -> {
              List<String> one = new ArrayList<>(fields);
              one.set(free, "*");
              return String.join(" ", one);
            })
        .toList();
  }

  private static List<String> fields(String expression) {
    return List.of(expression.strip().split("\\s+", -1));
  }

  private static boolean isValid(String range, Field field) {
    Matcher parts = RANGE.matcher(range);
    if (!parts.matches() || (parts.group(3) != null && Integer.parseInt(parts.group(3)) == 0)) {
      return false;
    }
    int first = parts.group(1) == null ? field.least() : value(parts.group(1), field);
    int last = parts.group(2) == null ? first : value(parts.group(2), field);
    return field.least() <= first && first <= last && last <= field.most();
  }

  private static int value(String text, Field field) {
    int word = field.words().indexOf(text.toLowerCase(Locale.ROOT));
    if (word >= 0) {
      return field.least() + word;
    }
    return text.matches("\\d+") ? Integer.parseInt(text) : -1;
  }
}
