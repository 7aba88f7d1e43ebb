package dev.gannet.core.json;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.gannet.core.Limits;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;

/**
 * Streams a request's JSON into typed values. Each method reads the value that the parser is on,
 * and each error names that value's path.
 */
public final class JsonInput {
  private final JsonParser parser;

  private JsonInput(JsonParser parser) {
    this.parser = parser;
  }

  public static <T> T read(byte[] json, Function<JsonInput, T> reader) {
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      parser.nextToken();
      JsonInput in = new JsonInput(parser);
      T value = reader.apply(in);
      if (parser.nextToken() != null) {
        throw new GannetException(
            ErrorCode.INVALID_REQUEST, "Invalid JSON: more text follows the object.");
      }
      return value;
    } catch (JacksonException e) {
      TokenStreamLocation at = e.getLocation();
      String place = at == null || at.getByteOffset() < 0 ? "" : " at byte " + at.getByteOffset();
      // Jackson's messages end with advice about its own classes.
      String cause =
          e.getOriginalMessage().split(" \\((start marker|for |consider)|, from `", 2)[0];
      throw new GannetException(
          ErrorCode.INVALID_REQUEST, "Invalid JSON" + place + ": " + cause, e);
    }
  }

  /** Calls {@code field} on each value of an object, and refuses names that are not known. */
  public void object(Collection<String> known, Consumer<String> field) {
    expect(JsonToken.START_OBJECT, "must be a JSON object.");
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      if (!known.contains(name)) {
        throw GannetException.unknownField(path(), known);
      }
      parser.nextToken();
      field.accept(name);
    }
  }

  public <T> List<T> array(int most, Supplier<T> element) {
    expect(JsonToken.START_ARRAY, "must be an array.");
    String path = path();
    List<T> values = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (values.size() == most) {
        throw GannetException.invalid(path, "may hold at most " + most + " elements.");
      }
      values.add(element.get());
    }
    return values;
  }

  /**
   * Runs {@code read}; if it finds a bad value, skips the rest of this one and returns the error.
   */
  public Optional<GannetException> attempt(Runnable read) {
    int depth =
        parser.streamReadContext().getNestingDepth()
            - (parser.currentToken().isStructStart() ? 1 : 0);
    try {
      read.run();
      return Optional.empty();
    } catch (GannetException e) {
      if (e.code() == ErrorCode.UNKNOWN_FIELD) {
        throw e;
      }
      while (parser.streamReadContext().getNestingDepth() > depth) {
        parser.nextToken();
      }
      return Optional.of(e);
    }
  }

  public boolean isNull() {
    return parser.hasToken(JsonToken.VALUE_NULL);
  }

  public boolean isString() {
    return parser.hasToken(JsonToken.VALUE_STRING);
  }

  public boolean isObject() {
    return parser.hasToken(JsonToken.START_OBJECT);
  }

  public boolean isArray() {
    return parser.hasToken(JsonToken.START_ARRAY);
  }

  public String string() {
    expect(JsonToken.VALUE_STRING, "must be a string.");
    return parser.getString();
  }

  public String string(int longest) {
    String value = string();
    if (value.length() > longest) {
      throw invalid("must be at most " + longest + " characters.");
    }
    return value;
  }

  /** A string, or a whole number as its digits. */
  public String identifier() {
    return parser.hasToken(JsonToken.VALUE_NUMBER_INT) ? parser.getString() : string();
  }

  public boolean bool() {
    if (!parser.currentToken().isBoolean()) {
      throw invalid("must be true or false.");
    }
    return parser.getBooleanValue();
  }

  public int integer(int least, int most) {
    return (int) longInteger(least, most);
  }

  public long longInteger(long least, long most) {
    if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        || parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
        || parser.getLongValue() < least
        || parser.getLongValue() > most) {
      throw invalid("must be a whole number from " + least + " to " + most + ".");
    }
    return parser.getLongValue();
  }

  public float number() {
    float value = parser.currentToken().isNumeric() ? parser.getFloatValue() : Float.NaN;
    if (!Float.isFinite(value)) {
      throw invalid("must be a finite number.");
    }
    return value;
  }

  public <E extends Enum<E>> E choice(Class<E> type) {
    String name = parser.hasToken(JsonToken.VALUE_STRING) ? parser.getString() : "";
    for (E choice : type.getEnumConstants()) {
      if (choice.name().equalsIgnoreCase(name)) {
        return choice;
      }
    }
    throw invalid(
        "must be one of "
            + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT)
            + ".");
  }

  /** An array of numbers, or their little-endian 32-bit floats in base64. */
  public float[] vector() {
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      return base64Vector();
    }
    expect(JsonToken.START_ARRAY, "must be an array of numbers, or a base64 string.");
    float[] values = new float[512];
    int size = 0;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (size == Limits.DIMENSIONS) {
        throw invalid("is past the limit of " + Limits.DIMENSIONS + " dimensions.");
      }
      if (size == values.length) {
        values = Arrays.copyOf(values, size * 2);
      }
      values[size++] = number();
    }
    if (size == 0) {
      throw invalid("must not be empty.");
    }
    return Arrays.copyOf(values, size);
  }

  private float[] base64Vector() {
    ByteBuffer bytes;
    try {
      bytes = ByteBuffer.wrap(Base64.getDecoder().decode(parser.getString())).order(LITTLE_ENDIAN);
    } catch (IllegalArgumentException _) {
      throw invalid("must be an array of numbers, or a base64 string.");
    }
    int size = bytes.remaining() / Float.BYTES;
    if (bytes.remaining() % Float.BYTES != 0 || size == 0 || size > Limits.DIMENSIONS) {
      throw invalid("in base64 must hold 1 to " + Limits.DIMENSIONS + " floats of 4 bytes each.");
    }
    float[] values = new float[size];
    bytes.asFloatBuffer().get(values);
    for (float value : values) {
      if (!Float.isFinite(value)) {
        throw invalid("must hold only finite numbers.");
      }
    }
    return values;
  }

  public JsonNode tree() {
    try {
      return parser.readValueAsTree();
    } catch (NumberFormatException _) {
      throw invalid("is a number out of range.");
    }
  }

  public GannetException invalid(String problem) {
    return GannetException.invalid(path(), problem);
  }

  private void expect(JsonToken token, String problem) {
    if (!parser.hasToken(token)) {
      throw invalid(problem);
    }
  }

  private String path() {
    StringBuilder path = new StringBuilder();
    for (TokenStreamContext at = parser.streamReadContext(); at != null; at = at.getParent()) {
      if (at.inObject() && at.currentName() != null) {
        path.insert(0, "." + at.currentName());
      } else if (at.inArray() && at.hasCurrentIndex()) {
        path.insert(0, "[" + at.getCurrentIndex() + "]");
      }
    }
    return path.isEmpty() ? "body" : path.substring(1);
  }
}
