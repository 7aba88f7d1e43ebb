package dev.gannet.ingest.temporal;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Temporal.
 *
 * @param tls implied by an API key and by any of the PEM files
 * @param payloadKeys secrets for {@link PayloadCipher}; the catalog's own always follows them
 * @param slots how many activities of each queue a worker runs at once
 */
public record TemporalSettings(
    String address,
    String namespace,
    @Nullable String apiKey,
    boolean tls,
    @Nullable Path authority,
    @Nullable Path certificate,
    @Nullable Path privateKey,
    List<String> payloadKeys,
    Routing routing,
    Map<TaskQueue, Integer> slots) {
  /** Stands for the catalog's own key among the others. */
  public static final String CATALOG_KEY = "catalog";

  @Override
  public String toString() {
    return "Temporal at " + address + ", namespace `" + namespace + "`";
  }
}
