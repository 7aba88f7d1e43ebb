package dev.gannet.core.write;

import dev.gannet.core.document.Chunk;
import java.util.List;

/** A document's chunks and their vectors, as one index holds them. */
public record Passages(long generation, List<Chunk> chunks, List<float[]> vectors) {}
