package dev.gannet.index.lexical;

import static java.util.Objects.requireNonNull;

import dev.gannet.index.format.Extent;
import dev.gannet.index.format.SegmentFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.apache.lucene.util.IOUtils;

/** Shows Lucene the sections of a segment file as a directory to read. */
final class SectionDirectory extends FilterDirectory {
  private final Map<String, Extent> files = new TreeMap<>();
  private final IndexInput whole;

  SectionDirectory(SegmentFile file) throws IOException {
    super(new MMapDirectory(requireNonNull(file.path().getParent()), NoLockFactory.INSTANCE));
    for (Extent extent : file.extents()) {
      if (extent.name().startsWith(LexicalWriter.SECTION_PREFIX)) {
        files.put(extent.name().substring(LexicalWriter.SECTION_PREFIX.length()), extent);
      }
    }
    whole = in.openInput(String.valueOf(file.path().getFileName()), IOContext.DEFAULT);
  }

  @Override
  public String[] listAll() {
    return files.keySet().toArray(String[]::new);
  }

  @Override
  public long fileLength(String name) throws IOException {
    return extent(name).length();
  }

  @Override
  public IndexInput openInput(String name, IOContext context) throws IOException {
    return whole.slice(name, extent(name).offset(), extent(name).length());
  }

  private Extent extent(String name) throws NoSuchFileException {
    Extent extent = files.get(name);
    if (extent == null) {
      throw new NoSuchFileException(name);
    }
    return extent;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(whole, in);
  }
}
