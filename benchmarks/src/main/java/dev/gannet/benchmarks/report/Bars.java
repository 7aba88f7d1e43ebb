package dev.gannet.benchmarks.report;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Horizontal bars in groups. Each group has a scale of its own, so that it shows ratios. */
final class Bars {
  private static final int LEFT = 300;
  private static final int LONGEST = Svg.WIDTH - LEFT - 90;
  private static final int PITCH = 16;

  private final Map<String, Map<String, Double>> groups = new LinkedHashMap<>();

  void add(String group, String series, double value) {
    groups.computeIfAbsent(group, _ -> new LinkedHashMap<>()).put(series, value);
  }

  void draw(Svg svg) {
    double y = Svg.TOP;
    for (Map.Entry<String, Map<String, Double>> group : groups.entrySet()) {
      svg.text(LEFT - 10, y + 11, "end", 12, group.getKey());
      double largest = Math.max(Double.MIN_NORMAL, Collections.max(group.getValue().values()));
      for (Map.Entry<String, Double> bar : group.getValue().entrySet()) {
        double length = bar.getValue() / largest * LONGEST;
        svg.shape(
            "<rect x='%d' y='%.0f' width='%.0f' height='%d' fill='%s'/>",
            LEFT, y, length, PITCH - 2, svg.colour(bar.getKey()));
        svg.text(LEFT + length + 6, y + 11, "start", 11, Report.number(bar.getValue()));
        y += PITCH;
      }
      y += 10;
    }
  }
}
