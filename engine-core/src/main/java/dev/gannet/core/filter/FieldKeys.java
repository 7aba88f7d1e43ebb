package dev.gannet.core.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.io.Digests;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Encodes fields as keys whose byte order is their values' order, so that every comparison is a
 * range of keys. Segments store these keys, so this is part of their format.
 *
 * <pre>
 * key     = length of name (2 bytes), name, type, value        big-endian, UTF-8
 * 'b'     0 or 1
 * 'n'     the nearest double in sortable form (8), what a 64-bit integer differs by + 2^15 (2)
 * 'o'     nothing: marks an object
 * 's'     the text
 * 't'     seconds since 1970 with the sign flipped (8), nanoseconds (4)
 * </pre>
 *
 * Names and text over {@link #LONGEST_TEXT} bytes are cut there and followed by their SHA-256.
 */
public final class FieldKeys {
  public static final int LONGEST_TEXT = 1024;

  private static final Set<String> OWN_FIELDS = Set.of("document_id", "source", "updated_at");
  private static final Pattern RFC_3339 =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d([Tt ]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?([Zz]|[+-]\\d\\d:\\d\\d))?");
  private static final int DATE_LENGTH = 10;

  private FieldKeys() {}

  /** Every key of one chunk. */
  public static List<byte[]> of(String documentId, Attributes attributes, Metadata chunkMetadata) {
    List<byte[]> keys = new ArrayList<>();
    addText("document_id", documentId, keys);
    keys.add(instant("updated_at", attributes.updatedAt()));
    if (attributes.source() != null) {
      addText("source", attributes.source(), keys);
    }
    Metadata metadata = attributes.metadata().overlaidWith(chunkMetadata);
    if (!metadata.isEmpty()) {
      metadata
          .tree()
          .forEachEntry(
              (name, value) ->
                  add(OWN_FIELDS.contains(name) ? "metadata." + name : name, value, keys));
    }
    return keys;
  }

  private static void add(String field, JsonNode value, List<byte[]> keys) {
    if (value.isArray()) {
      value.forEach(element -> add(field, element, keys));
    } else if (value.isObject()) {
      keys.add(key(field, 'o', new byte[0]));
      value.forEachEntry((name, child) -> add(field + "." + name, child, keys));
    } else if (value.isString()) {
      addText(field, value.stringValue(), keys);
    } else if (!value.isNull()) {
      keys.add(scalar(field, value));
    }
  }

  /** A time is also kept as text, for {@code prefix}. */
  private static void addText(String field, String text, List<byte[]> keys) {
    keys.add(text(field, text));
    asInstant(text).ifPresent(time -> keys.add(instant(field, time)));
  }

  /** The key that a boolean, number or string is compared by. */
  static byte[] scalar(String field, JsonNode value) {
    if (value.isBoolean()) {
      return key(field, 'b', new byte[] {(byte) (value.booleanValue() ? 1 : 0)});
    }
    if (value.isNumber()) {
      return number(field, value.decimalValue());
    }
    String text = value.stringValue();
    return asInstant(text).map(time -> instant(field, time)).orElseGet(() -> text(field, text));
  }

  static byte[] text(String field, String text) {
    return key(field, 's', bounded(text));
  }

  /** The bytes that all of a field's keys start with; one more byte gives the type. */
  static byte[] name(String field) {
    byte[] name = bounded(field);
    return ByteBuffer.allocate(2 + name.length).putShort((short) name.length).put(name).array();
  }

  private static byte[] number(String field, BigDecimal value) {
    // Adding zero turns -0.0 into 0.0.
    double nearest = value.doubleValue() + 0.0;
    boolean beyondDoublePrecision = Math.abs(nearest) >= 0x1p53 && Math.abs(nearest) <= 0x1p64;
    int difference = beyondDoublePrecision ? value.subtract(new BigDecimal(nearest)).intValue() : 0;
    long bits = Double.doubleToLongBits(nearest);
    long sortable = bits < 0 ? ~bits : bits ^ Long.MIN_VALUE;
    return key(
        field,
        'n',
        ByteBuffer.allocate(10).putLong(sortable).putShort((short) (difference + 0x8000)).array());
  }

  private static byte[] instant(String field, Instant time) {
    return key(
        field,
        't',
        ByteBuffer.allocate(12)
            .putLong(time.getEpochSecond() ^ Long.MIN_VALUE)
            .putInt(time.getNano())
            .array());
  }

  private static Optional<Instant> asInstant(String text) {
    if (text.length() < DATE_LENGTH || text.charAt(4) != '-' || !RFC_3339.matcher(text).matches()) {
      return Optional.empty();
    }
    try {
      String full = text.length() == DATE_LENGTH ? text + "T00:00:00Z" : text.replace(' ', 'T');
      return Optional.of(OffsetDateTime.parse(full).toInstant());
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  private static byte[] key(String field, char type, byte[] value) {
    byte[] name = name(field);
    return ByteBuffer.allocate(name.length + 1 + value.length)
        .put(name)
        .put((byte) type)
        .put(value)
        .array();
  }

  private static byte[] bounded(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= LONGEST_TEXT) {
      return bytes;
    }
    byte[] hash = Digests.named("SHA-256").digest(bytes);
    return ByteBuffer.allocate(LONGEST_TEXT + hash.length)
        .put(bytes, 0, LONGEST_TEXT)
        .put(hash)
        .array();
  }
}
