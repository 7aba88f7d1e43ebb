package dev.gannet.index.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.gannet.core.io.BinaryOutput;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Writes a segment's file: named sections, each checksummed. Numbers are little-endian; a string is
 * its byte count (4) and UTF-8; a list is its length (4) and elements.
 *
 * <pre>
 * header    "GANNETSG" (8), format (4), zeros to 64 bytes
 * sections  each starts on a multiple of 64 bytes, and is padded with zeros
 * contents  segment name (string), generation (8),
 *           list of: section name (string), offset (8), length (8), CRC-32C with padding (4)
 * footer    offset of the contents (8), their CRC-32C (4)
 * </pre>
 */
public final class SegmentFileWriter implements Closeable {
  static final long MAGIC = 0x4753_5445_4e4e_4147L;
  static final int FORMAT = 1;
  static final int HEADER_BYTES = Layouts.CACHE_LINE;
  static final int FOOTER_BYTES = Long.BYTES + Integer.BYTES;

  /** Writes one section's bytes. */
  @FunctionalInterface
  public interface Body {
    void write() throws IOException;
  }

  private final FileChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(LITTLE_ENDIAN);
  private final CRC32C checksum = new CRC32C();
  private final List<Extent> extents = new ArrayList<>();
  private long flushed;
  private long sectionStart;

  public SegmentFileWriter(Path path) throws IOException {
    channel =
        FileChannel.open(
            path, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
    buffer.put(header());
  }

  static byte[] header() {
    return ByteBuffer.allocate(HEADER_BYTES)
        .order(LITTLE_ENDIAN)
        .putLong(MAGIC)
        .putInt(FORMAT)
        .array();
  }

  public Extent section(String name, Body body) throws IOException {
    startChecksum();
    body.write();
    long length = positionInSection();
    putBytes(new byte[(int) (-length & (Layouts.CACHE_LINE - 1))]);
    flush();
    Extent extent = new Extent(name, sectionStart, length, (int) checksum.getValue());
    extents.add(extent);
    return extent;
  }

  public void section(String name, MemorySegment bytes) throws IOException {
    section(name, () -> put(bytes));
  }

  public void intSection(String name, int[] values) throws IOException {
    section(
        name,
        () -> {
          for (int value : values) {
            room(Integer.BYTES).putInt(value);
          }
        });
  }

  /** Reads back a section that has been written. */
  public MemorySegment map(Extent extent, Arena arena) throws IOException {
    return channel.map(FileChannel.MapMode.READ_ONLY, extent.offset(), extent.length(), arena);
  }

  long positionInSection() {
    return flushed + buffer.position() - sectionStart;
  }

  public void putLong(long value) throws IOException {
    room(Long.BYTES).putLong(value);
  }

  public void putFloats(float[] values) throws IOException {
    int bytes = values.length * Float.BYTES;
    room(bytes).asFloatBuffer().put(values);
    buffer.position(buffer.position() + bytes);
  }

  public void putBytes(byte[] bytes) throws IOException {
    put(MemorySegment.ofArray(bytes));
  }

  public void put(MemorySegment bytes) throws IOException {
    for (long done = 0; done < bytes.byteSize(); ) {
      int length = (int) Math.min(room(1).remaining(), bytes.byteSize() - done);
      MemorySegment.copy(
          bytes, ValueLayout.JAVA_BYTE, done, buffer.array(), buffer.position(), length);
      buffer.position(buffer.position() + length);
      done += length;
    }
  }

  public void finish(String segmentName, long generation) throws IOException {
    BinaryOutput contents = new BinaryOutput();
    contents.putString(segmentName);
    contents.putLong(generation);
    contents.putList(
        extents,
        extent -> {
          contents.putString(extent.name());
          contents.putLong(extent.offset());
          contents.putLong(extent.length());
          contents.putInt(extent.checksum());
        });
    startChecksum();
    putBytes(contents.toBytes());
    flush();
    buffer.putLong(sectionStart).putInt((int) checksum.getValue());
    flush();
  }

  private void startChecksum() throws IOException {
    flush();
    checksum.reset();
    sectionStart = flushed;
  }

  private ByteBuffer room(int bytes) throws IOException {
    if (buffer.remaining() < bytes) {
      flush();
    }
    return buffer;
  }

  private void flush() throws IOException {
    checksum.update(buffer.array(), 0, buffer.position());
    buffer.flip();
    while (buffer.hasRemaining()) {
      flushed += channel.write(buffer);
    }
    buffer.clear();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
