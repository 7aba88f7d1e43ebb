package dev.gannet.index.format;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.BinaryInput;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.CRC32C;

/**
 * A mapped segment file, every byte of which was verified on opening. {@link SegmentFileWriter} has
 * the layout.
 */
public final class SegmentFile implements AutoCloseable {
  private static final long CHECKSUM_STEP = 1 << 24;

  private final Path path;
  private final Arena arena;
  private final MemorySegment bytes;
  private final Map<String, Extent> extents = new LinkedHashMap<>();
  private final Queue<Runnable> releases = new ConcurrentLinkedQueue<>();

  private SegmentFile(Path path, Arena arena, MemorySegment bytes) {
    this.path = path;
    this.arena = arena;
    this.bytes = bytes;
  }

  /** Throws unless the file is whole, and is the named segment of that generation. */
  @SuppressWarnings("MustBeClosedChecker") // The file owns the arena.
  public static SegmentFile open(Path path, String name, long generation) throws IOException {
    Arena arena = Arena.ofShared();
    try (FileChannel channel = FileChannel.open(path)) {
      SegmentFile file =
          new SegmentFile(
              path, arena, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
      file.verifyHeader();
      file.readContents(name, generation);
      return file;
    } catch (IOException | RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  public static GannetException damaged(String name, String fault) {
    return new GannetException(
        ErrorCode.SEGMENT_DAMAGED,
        "Segment "
            + name
            + " is damaged: "
            + fault
            + ". Its documents are safe in the catalog, but their tenant cannot be searched until"
            + " you run `gannet reconcile` or restore the file; see docs/operations.md.");
  }

  public GannetException damaged(String fault) {
    return damaged(String.valueOf(path.getFileName()), fault);
  }

  private void verifyHeader() {
    if (bytes.byteSize() < SegmentFileWriter.HEADER_BYTES + SegmentFileWriter.FOOTER_BYTES
        || bytes.get(Layouts.LONG, 0) != SegmentFileWriter.MAGIC) {
      throw damaged("it is not a segment file");
    }
    int format = bytes.get(Layouts.INT, Long.BYTES);
    if (format > SegmentFileWriter.FORMAT) {
      throw new GannetException(
          ErrorCode.FORMAT_TOO_NEW,
          "Segment "
              + path.getFileName()
              + " has format "
              + format
              + " and this Gannet reads "
              + SegmentFileWriter.FORMAT
              + "; upgrade Gannet.");
    }
    if (bytes
            .asSlice(0, SegmentFileWriter.HEADER_BYTES)
            .mismatch(MemorySegment.ofArray(SegmentFileWriter.header()))
        >= 0) {
      throw damaged("its header was altered");
    }
  }

  private void readContents(String name, long generation) {
    long footer = bytes.byteSize() - SegmentFileWriter.FOOTER_BYTES;
    long start = bytes.get(Layouts.LONG, footer);
    if (start < 0
        || start >= footer
        || checksum(start, footer - start) != bytes.get(Layouts.INT, footer + Long.BYTES)) {
      throw damaged("it is cut short, or its table of contents was altered");
    }
    BinaryInput in =
        new BinaryInput(bytes.asSlice(start, footer - start).toArray(ValueLayout.JAVA_BYTE));
    if (!in.getString().equals(name) || in.getLong() != generation) {
      throw damaged("the file belongs to another segment or index generation");
    }
    for (Extent extent :
        in.getList(() -> new Extent(in.getString(), in.getLong(), in.getLong(), in.getInt()))) {
      if (checksum(extent.offset(), extent.paddedLength()) != extent.checksum()) {
        throw damaged("its section `" + extent.name() + "` fails its checksum");
      }
      extents.put(extent.name(), extent);
    }
  }

  private int checksum(long offset, long length) {
    CRC32C checksum = new CRC32C();
    for (long done = 0; done < length; done += CHECKSUM_STEP) {
      checksum.update(
          bytes.asSlice(offset + done, Math.min(CHECKSUM_STEP, length - done)).asByteBuffer());
    }
    return (int) checksum.getValue();
  }

  public Path path() {
    return path;
  }

  /** Memory allocated here lives as long as the file is open. */
  public Arena arena() {
    return arena;
  }

  public Collection<Extent> extents() {
    return extents.values();
  }

  public boolean has(String section) {
    return extents.containsKey(section);
  }

  public MemorySegment section(String name) {
    Extent extent = extents.get(name);
    if (extent == null) {
      throw damaged("it has no section `" + name + "`");
    }
    return bytes.asSlice(extent.offset(), extent.length());
  }

  /** Frees something that was derived from the file, along with it. */
  public void onClose(Runnable release) {
    releases.add(release);
  }

  @Override
  public void close() {
    releases.forEach(Runnable::run);
    arena.close();
  }
}
