package dev.gannet.index.format;

/** Where a section lies in its file. The checksum also covers the padding after it. */
public record Extent(String name, long offset, long length, int checksum) {

  long paddedLength() {
    return Math.ceilDiv(length, Layouts.CACHE_LINE) * Layouts.CACHE_LINE;
  }
}
