package dev.gannet.core.index;

import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Chunk;
import dev.gannet.core.document.Metadata;

/**
 * A chunk with the document that it belongs to.
 *
 * @param position its place in the document, from 0
 */
public record Passage(
    String documentId, int position, String title, Attributes attributes, Chunk chunk) {

  public String chunkId() {
    return documentId + "#" + position;
  }

  public Metadata metadata() {
    return attributes.metadata().overlaidWith(chunk.metadata());
  }
}
