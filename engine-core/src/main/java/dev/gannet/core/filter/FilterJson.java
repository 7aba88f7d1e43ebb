package dev.gannet.core.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.Limits;
import dev.gannet.core.error.GannetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Reads the JSON form of a filter. */
public final class FilterJson {
  private static final List<String> KEYS =
      List.of(
          "field", "eq", "in", "gt", "gte", "lt", "lte", "prefix", "exists", "and", "or", "not");

  private int conditions;
  private int values;

  private FilterJson() {}

  public static Filter parse(JsonNode json) {
    return new FilterJson().filter("filter", json);
  }

  private Filter filter(String path, JsonNode json) {
    if (!json.isObject()) {
      throw GannetException.invalid(
          path, "must be an object such as {\"field\":\"year\",\"gte\":2020}.");
    }
    if (++conditions > Limits.FILTER_CONDITIONS) {
      throw GannetException.invalid(
          "filter",
          "may hold at most " + Limits.FILTER_CONDITIONS + " conditions; use `in` for lists.");
    }
    for (String key : json.propertyNames()) {
      if (!KEYS.contains(key)) {
        throw GannetException.unknownField(path + "." + key, KEYS);
      }
    }
    if (!json.has("and") && !json.has("or") && !json.has("not")) {
      return condition(path, json);
    }
    if (json.size() > 1) {
      throw GannetException.invalid(path, "must hold `and`, `or` or `not` alone.");
    }
    if (json.has("not")) {
      return new Filter.Not(filter(path + ".not", json.path("not")));
    }
    return json.has("and")
        ? new Filter.And(each(path + ".and", json.path("and"), this::filter))
        : new Filter.Or(each(path + ".or", json.path("or"), this::filter));
  }

  private Filter condition(String path, JsonNode json) {
    if (!json.path("field").isString() || json.size() < 2) {
      throw GannetException.invalid(
          path, "needs a `field` and one of eq, in, gt, gte, lt, lte, prefix or exists.");
    }
    String field = json.path("field").stringValue();
    List<Filter> all = new ArrayList<>();
    List<Filter.KeyRange> bounds = new ArrayList<>();
    json.forEachEntry(
        (operator, operand) -> {
          String at = path + "." + operator;
          switch (operator) {
            case "field" -> {}
            case "eq" -> all.add(equalTo(at, field, operand));
            case "in" ->
                all.add(
                    new Filter.Or(
                        each(at, operand, (where, value) -> equalTo(where, field, value))));
            case "prefix" -> all.add(prefix(at, field, operand));
            case "exists" -> all.add(exists(at, field, operand));
            default -> bounds.add(bound(at, field, operator, operand));
          }
        });
    // One range, so that a single element of an array must satisfy both ends.
    bounds.stream().reduce(Filter.KeyRange::intersect).ifPresent(all::add);
    return all.size() == 1 ? all.getFirst() : new Filter.And(all);
  }

  private Filter equalTo(String path, String field, JsonNode operand) {
    if (!operand.isString() && !operand.isNumber() && !operand.isBoolean()) {
      throw GannetException.invalid(path, "must be a string, number or boolean.");
    }
    if (++values > Limits.FILTER_VALUES) {
      throw GannetException.invalid(
          "filter", "may hold at most " + Limits.FILTER_VALUES + " values.");
    }
    byte[] key = FieldKeys.scalar(field, operand);
    return new Filter.KeyRange(key, successor(key));
  }

  private static Filter.KeyRange bound(
      String path, String field, String operator, JsonNode operand) {
    if (!operand.isNumber() && !isShortText(operand)) {
      throw GannetException.invalid(
          path, "must be a number, or a string of at most " + FieldKeys.LONGEST_TEXT + " bytes.");
    }
    byte[] key = FieldKeys.scalar(field, operand);
    Filter.KeyRange sameType = startingWith(Arrays.copyOf(key, FieldKeys.name(field).length + 1));
    return switch (operator) {
      case "gt" -> new Filter.KeyRange(successor(key), sameType.to());
      case "gte" -> new Filter.KeyRange(key, sameType.to());
      case "lt" -> new Filter.KeyRange(sameType.from(), key);
      default -> new Filter.KeyRange(sameType.from(), successor(key));
    };
  }

  private static Filter prefix(String path, String field, JsonNode operand) {
    if (!isShortText(operand)) {
      throw GannetException.invalid(
          path, "must be a string of at most " + FieldKeys.LONGEST_TEXT + " bytes.");
    }
    return startingWith(FieldKeys.text(field, operand.stringValue()));
  }

  private static Filter exists(String path, String field, JsonNode operand) {
    if (!operand.isBoolean()) {
      throw GannetException.invalid(path, "must be true or false.");
    }
    Filter present = startingWith(FieldKeys.name(field));
    return operand.booleanValue() ? present : new Filter.Not(present);
  }

  private static List<Filter> each(
      String path, JsonNode array, BiFunction<String, JsonNode, Filter> read) {
    if (!array.isArray()) {
      throw GannetException.invalid(path, "must be an array.");
    }
    return IntStream.range(0, array.size())
        .mapToObj(i -> read.apply(path + "[" + i + "]", array.path(i)))
        .toList();
  }

  private static boolean isShortText(JsonNode operand) {
    return operand.isString()
        && operand.stringValue().getBytes(UTF_8).length <= FieldKeys.LONGEST_TEXT;
  }

  private static byte[] successor(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  private static Filter.KeyRange startingWith(byte[] prefix) {
    int last = prefix.length - 1;
    while (prefix[last] == (byte) 0xff) {
      last--;
    }
    byte[] end = Arrays.copyOf(prefix, last + 1);
    end[last]++;
    return new Filter.KeyRange(prefix, end);
  }
}
