package dev.gannet.ingest.source;

import dev.gannet.core.access.Acl;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the connector file.
 *
 * @param acl null keeps the one that the source had, which for a new source is everyone
 * @param requestsPerSecond of all workers together; 0 for no limit
 */
public record Connection(
    String id,
    String tenant,
    boolean enabled,
    @Nullable Acl acl,
    double requestsPerSecond,
    ConnectorType.Source source) {}
