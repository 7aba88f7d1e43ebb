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
    long at = offsets + (long) Objects.checkIndex(index, size) * Long.BYTES;
    long start = bytes.get(Layouts.LONG, at);
    byte[] record = new byte[(int) (bytes.get(Layouts.LONG, at + Long.BYTES) - start)];
    MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, start, record, 0, record.length);
    return record;
  }
}
