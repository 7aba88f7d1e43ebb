package dev.gannet.benchmarks.data;

import dev.gannet.core.tenant.Metric;
import dev.gannet.core.tenant.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.lucene.util.VectorUtil;

/** Vectors to index and to search for, of unit length under cosine. */
public record Vectors(float[][] base, float[][] queries, Metric metric) {
  public static Vectors read(Path base, Path queries, Metric metric) throws IOException {
    return of(Fvecs.read(base), Fvecs.read(queries), metric);
  }

  /** Replaces the arrays' elements with their prepared forms. */
  public static Vectors of(float[][] base, float[][] queries, Metric metric) {
    Recipe recipe = new Recipe(null, base[0].length, metric, 0, 0);
    Arrays.setAll(base, i -> recipe.prepare(base[i]));
    Arrays.setAll(queries, i -> recipe.prepare(queries[i]));
    return new Vectors(base, queries, metric);
  }

  public Vectors first(int vectors, int queryCount) {
    return new Vectors(
        Arrays.copyOf(base, Math.min(vectors, base.length)),
        Arrays.copyOf(queries, Math.min(queryCount, queries.length)),
        metric);
  }

  public int dimensions() {
    return base[0].length;
  }

  /** Computed by Lucene's kernels, so that ours are not their own judge. Higher is nearer. */
  public float closeness(float[] vector, int position) {
    return metric == Metric.L2
        ? -VectorUtil.squareDistance(vector, base[position])
        : VectorUtil.dotProduct(vector, base[position]);
  }
}
