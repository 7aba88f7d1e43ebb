package dev.gannet.benchmarks.ann;

import dev.gannet.core.tenant.Metric;
import dev.gannet.core.tenant.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.lucene.util.VectorUtil;

/** Vectors to index and to search for, of unit length under cosine. */
record AnnData(float[][] base, float[][] queries, Metric metric) {
  static AnnData read(Path base, Path queries, Metric metric) throws IOException {
    float[][] vectors = Fvecs.read(base);
    Recipe recipe = new Recipe(null, vectors[0].length, metric, 0, 0);
    return new AnnData(prepared(vectors, recipe), prepared(Fvecs.read(queries), recipe), metric);
  }

  private static float[][] prepared(float[][] vectors, Recipe recipe) {
    Arrays.setAll(vectors, i -> recipe.prepare(vectors[i]));
    return vectors;
  }

  int dimensions() {
    return base[0].length;
  }

  /** Computed by Lucene's kernels, so that ours are not their own judge. Higher is nearer. */
  float closeness(int query, int position) {
    return metric == Metric.L2
        ? -VectorUtil.squareDistance(queries[query], base[position])
        : VectorUtil.dotProduct(queries[query], base[position]);
  }
}
