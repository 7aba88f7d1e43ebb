package dev.gannet.core.ingestion;

import org.jspecify.annotations.Nullable;

/**
 * One document as a source lists it.
 *
 * @param locator how the source finds it again
 * @param stamp changes whenever the content may have; null if the source cannot promise that
 */
public record Item(String id, String locator, long size, @Nullable String stamp) {}
