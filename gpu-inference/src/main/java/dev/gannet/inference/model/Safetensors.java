package dev.gannet.inference.model;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.gannet.core.json.Json;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads tensors from a safetensors file: a header's length, a JSON header, then the data. */
public final class Safetensors implements AutoCloseable {
  private static final long LONGEST_HEADER = 16 << 20;
  private static final ValueLayout.OfFloat FLOAT =
      ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfShort HALF =
      ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(LITTLE_ENDIAN);

  private final Arena arena = Arena.ofConfined();
  private final JsonNode header;
  private final MemorySegment data;

  public Safetensors(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      MemorySegment file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
      long length = file.get(ValueLayout.JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN), 0);
      header =
          Json.MAPPER.readTree(
              file.asSlice(Long.BYTES, Math.min(length, LONGEST_HEADER))
                  .toArray(ValueLayout.JAVA_BYTE));
      data = file.asSlice(Long.BYTES + length);
    } catch (IndexOutOfBoundsException | JacksonException e) {
      arena.close();
      throw new IOException(path + " is not a safetensors file; delete it to download it again", e);
    }
  }

  public boolean has(String name) {
    return header.has(name);
  }

  /** The tensor in row-major order, which must have this shape. */
  public float[] floats(String name, int... shape) throws IOException {
    JsonNode entry = header.path(name);
    int[] actual = entry.path("shape").valueStream().mapToInt(size -> size.asInt(-1)).toArray();
    if (!Arrays.equals(actual, shape)) {
      throw new IOException(
          "its tensor "
              + name
              + " has shape "
              + Arrays.toString(actual)
              + " where "
              + Arrays.toString(shape)
              + " is needed");
    }
    String type = entry.path("dtype").asString("");
    if (!Set.of("F32", "F16", "BF16").contains(type)) {
      throw new IOException("its tensor " + name + " has the unsupported type " + type);
    }
    long from = entry.path("data_offsets").path(0).asLong(-1);
    long count = IntStream.of(shape).asLongStream().reduce(1, Math::multiplyExact);
    long bytes = count * (type.equals("F32") ? Float.BYTES : Short.BYTES);
    if (from < 0 || bytes < 0 || bytes > data.byteSize() - from) {
      throw new IOException(
          "its weights end before " + name + "; delete them to download them again");
    }
    MemorySegment tensor = data.asSlice(from, bytes);
    if (type.equals("F32")) {
      return tensor.toArray(FLOAT);
    }
    boolean ieee = type.equals("F16");
    float[] values = new float[(int) count];
    for (int i = 0; i < values.length; i++) {
      short bits = tensor.getAtIndex(HALF, i);
      values[i] = ieee ? Float.float16ToFloat(bits) : Float.intBitsToFloat(bits << 16);
    }
    return values;
  }

  @Override
  public void close() {
    arena.close();
  }
}
