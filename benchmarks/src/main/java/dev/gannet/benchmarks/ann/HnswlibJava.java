package dev.gannet.benchmarks.ann;

import com.github.jelmerk.hnswlib.core.DistanceFunction;
import com.github.jelmerk.hnswlib.core.Item;
import com.github.jelmerk.hnswlib.core.hnsw.HnswIndex;
import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.core.tenant.Metric;
import java.io.IOException;
import org.apache.lucene.util.VectorUtil;

/** hnswlib-java, given Lucene's SIMD kernels in place of its scalar distances. */
record HnswlibJava(HnswIndex<Integer, float[], Point, Float> index) implements AnnEngine {
  static final String VERSION = "hnswlib-java 1.2.1";

  /** A vector and its position. */
  record Point(Integer id, float[] vector) implements Item<Integer, float[]> {
    @Override
    public int dimensions() {
      return vector.length;
    }
  }

  static HnswlibJava build(Vectors data) {
    DistanceFunction<float[], Float> distance =
        data.metric() == Metric.L2
            ? VectorUtil::squareDistance
            : (a, b) -> 1 - VectorUtil.dotProduct(a, b);
    HnswIndex<Integer, float[], Point, Float> index =
        HnswIndex.newBuilder(data.dimensions(), distance, data.base().length)
            .withM(16)
            .withEfConstruction(100)
            .build();
    for (int position = 0; position < data.base().length; position++) {
      index.add(new Point(position, data.base()[position]));
    }
    return new HnswlibJava(index);
  }

  @Override
  public Answers answer(float[][] queries, int k, int ef) throws IOException {
    index.setEf(ef);
    return AnnEngine.timed(
        queries,
        query ->
            index.findNearest(query, k).stream().mapToInt(found -> found.item().id()).toArray());
  }
}
