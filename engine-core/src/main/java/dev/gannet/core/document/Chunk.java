package dev.gannet.core.document;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A passage of a document. A page or line of 0 means that the format has none. */
public record Chunk(
    String text,
    List<String> headingPath,
    int page,
    int firstLine,
    int lastLine,
    Metadata metadata) {

  /** The title and headings that a passage is searched under. */
  public static String context(String title, List<String> headingPath) {
    Set<String> steps = new LinkedHashSet<>();
    steps.add(title);
    steps.addAll(headingPath);
    steps.remove("");
    return String.join(" > ", steps);
  }
}
