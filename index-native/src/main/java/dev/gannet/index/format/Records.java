package dev.gannet.index.format;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Iterator;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A section of byte strings: their bytes, each one's offset and the end's (8 each), and their
 * number (8).
 */
public final class Records {
  private final MemorySegment bytes;
  private final long offsets;
  private final int size;

  public Records(MemorySegment bytes) {
    this.bytes = bytes;
    this.size = Math.toIntExact(bytes.get(Layouts.LONG, bytes.byteSize() - Long.BYTES));
    this.offsets = bytes.byteSize() - (size + 2L) * Long.BYTES;
  }

  public static void write(SegmentFileWriter out, String section, Stream<byte[]> records)
      throws IOException {
    out.section(
        section,
        () -> {
          LongStream.Builder starts = LongStream.builder();
          for (Iterator<byte[]> each = records.iterator(); each.hasNext(); ) {
            starts.add(out.positionInSection());
            out.putBytes(each.next());
          }
          long[] offsets = starts.add(out.positionInSection()).build().toArray();
          for (long offset : offsets) {
            out.putLong(offset);
          }
          out.putLong(offsets.length - 1);
        });
  }

  public int size() {
    return size;
  }

  public byte[] get(int index) {
    return copy(start(index), start(index + 1));
  }

  /**
   * Finds them all, and reads a byte of each, before copying any: the cache misses then overlap.
   */
  public byte[][] getAll(int[] indexes) {
    long[] starts = new long[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      starts[i] = start(indexes[i]);
    }
    int sum = 0;
    for (long start : starts) {
      sum += bytes.get(ValueLayout.JAVA_BYTE, start);
    }
    // Almost never true; it only keeps the compiler from dropping the reads.
    if (sum == Integer.MIN_VALUE) {
      Thread.onSpinWait();
    }
    byte[][] records = new byte[indexes.length][];
    for (int i = 0; i < indexes.length; i++) {
      records[i] = copy(starts[i], start(indexes[i] + 1));
    }
    return records;
  }

  private long start(int index) {
    return bytes.get(
        Layouts.LONG, offsets + (long) Objects.checkIndex(index, size + 1) * Long.BYTES);
  }

  private byte[] copy(long start, long end) {
    byte[] record = new byte[(int) (end - start)];
    MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, start, record, 0, record.length);
    return record;
  }
}
