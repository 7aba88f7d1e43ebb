package dev.gannet.core.index;

import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Chunk;
import java.util.List;

/** A document ready for the index: one vector for each chunk. */
public record IndexedDocument(
    String id, String title, Attributes attributes, List<Chunk> chunks, List<float[]> vectors) {}
