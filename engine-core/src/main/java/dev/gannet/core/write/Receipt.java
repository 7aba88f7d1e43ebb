package dev.gannet.core.write;

import java.util.List;

/**
 * The acknowledgement of a batch: it is durable, and every later search sees it.
 *
 * @param results one for each write, in order
 * @param embedded how many passages went through the model
 */
public record Receipt(long version, List<WriteResult> results, int embedded) {}
