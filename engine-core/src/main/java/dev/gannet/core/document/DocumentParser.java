package dev.gannet.core.document;

/** Port: turns a file's bytes into structured text. */
public interface DocumentParser {

  /** Whether a file of this name, met in a folder, is a document. */
  boolean accepts(String fileName);

  /**
   * Blocks. Throws an error that {@linkplain ErrorCode#blamesInput blames the input} for a bad
   * file.
   */
  Content parse(String fileName, byte[] bytes);
}
