package dev.gannet.core.ingestion;

import dev.gannet.core.access.Principals;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.json.Json;
import dev.gannet.core.search.Relevance;
import dev.gannet.core.search.SearchRequest;
import dev.gannet.core.search.SearchService;
import dev.gannet.core.telemetry.Gauge;
import dev.gannet.core.tenant.Side;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Judged queries that a new index must answer as well as the old one.
 *
 * @param subject with {@code groups}, who asks them
 * @param allowedDrop how far nDCG@10 may fall without anyone's approval
 */
public record GoldenSet(
    List<Relevance.Query> queries,
    @Nullable String subject,
    List<String> groups,
    double allowedDrop) {
  public static final int MOST_QUERIES = 10_000;
  private static final int DEPTH = 10;

  /** Sums in another order differ by about this much. */
  private static final double ROUNDING = 1e-9;

  private static final Gauge NDCG =
      new Gauge(
          "gannet_golden_ndcg",
          "nDCG@10 on the golden set that this process judged last.",
          "index");
  private static final Gauge RECALL =
      new Gauge(
          "gannet_golden_recall",
          "Recall@10 on the golden set that this process judged last.",
          "index");

  public GoldenSet {
    if (queries.isEmpty() || queries.size() > MOST_QUERIES) {
      throw GannetException.invalid(
          "--golden", "must hold 1 to " + MOST_QUERIES + " judged queries.");
    }
    if (!(allowedDrop >= 0 && allowedDrop <= 1)) {
      throw GannetException.invalid("--allow-drop", "must be from 0 to 1.");
    }
  }

  /** Whether the new index may go live unasked, and the figures in words. */
  public record Verdict(boolean passes, String figures) {}

  public static GoldenSet fromJson(String json) {
    return Json.MAPPER.readValue(json, GoldenSet.class);
  }

  String toJson() {
    return Json.MAPPER.writeValueAsString(this);
  }

  /** A set that finds nothing on either side proves nothing, and does not pass. */
  public Verdict judge(SearchService search, String tenant) {
    double before = measure(search, tenant, Side.ACTIVE);
    double after = measure(search, tenant, Side.STANDBY);
    String figures =
        String.format(
            Locale.ROOT,
            "nDCG@10 on %d golden queries goes from %.4f to %.4f.",
            queries.size(),
            before,
            after);
    return after == 0 && before == 0
        ? new Verdict(
            false,
            figures + " No judged document was found: check their ids, and who may read them.")
        : new Verdict(after >= before - allowedDrop - ROUNDING, figures);
  }

  /** Returns nDCG, and sets the gauges. */
  private double measure(SearchService search, String tenant, Side side) {
    Principals reader = Principals.of(subject, groups);
    double ndcg = 0;
    double recall = 0;
    for (Relevance.Query query : queries) {
      SearchRequest request =
          SearchRequest.builder().query(query.text()).k(DEPTH).perDocument(1).build();
      List<String> found =
          Futures.await(search.search(tenant, side, reader, request)).documentIds();
      ndcg += Relevance.ndcg(found, query.grades(), DEPTH);
      recall += Relevance.recall(found, query.grades(), DEPTH);
    }
    String index = side == Side.ACTIVE ? "old" : "new";
    NDCG.set(ndcg / queries.size(), index);
    RECALL.set(recall / queries.size(), index);
    return ndcg / queries.size();
  }
}
