package dev.gannet.benchmarks.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Rates against recall. Both axes are logarithmic: the rate, and the share of neighbours missed.
 */
public final class Curves {
  private static final List<Double> RECALLS = List.of(0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.998);
  private static final int LEFT = 70;
  private static final int RIGHT = Svg.WIDTH - 30;
  private static final int BOTTOM = 400;

  private record Point(double recall, double rate) {}

  private final Map<String, List<Point>> curves = new LinkedHashMap<>();
  private double least = Double.MAX_VALUE;
  private double most = 1;

  /** A recall off the axis is drawn at its end. */
  public void add(String series, double recall, double rate) {
    curves
        .computeIfAbsent(series, _ -> new ArrayList<>())
        .add(new Point(Math.clamp(recall, RECALLS.getFirst(), RECALLS.getLast()), rate));
    least = Math.min(least, rate / 1.2);
    most = Math.max(most, rate * 1.2);
  }

  public void draw(Svg svg) {
    for (double recall : RECALLS) {
      svg.shape("<path d='M%.0f %dV%d' stroke='#ddd'/>", x(recall), Svg.TOP, BOTTOM);
      svg.text(x(recall), BOTTOM + 16, "middle", 11, Double.toString(recall));
    }
    svg.text((LEFT + RIGHT) / 2.0, BOTTOM + 34, "middle", 12, "recall");
    for (long decade = 1; decade < most; decade *= 10) {
      for (long rate : List.of(decade, 2 * decade, 5 * decade)) {
        if (rate >= least && rate <= most) {
          svg.shape("<path d='M%d %.0fH%d' stroke='#ddd'/>", LEFT, y((double) rate), RIGHT);
          svg.text(LEFT - 6, y((double) rate) + 4, "end", 11, Report.number((double) rate));
        }
      }
    }
    curves.forEach(
        (series, points) -> {
          StringJoiner line = new StringJoiner(" ");
          for (Point point : points) {
            line.add(Math.round(x(point.recall())) + "," + Math.round(y(point.rate())));
            svg.shape(
                "<circle cx='%.0f' cy='%.0f' r='3' fill='%s'/>",
                x(point.recall()), y(point.rate()), svg.colour(series));
          }
          svg.shape(
              "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>",
              line, svg.colour(series));
        });
  }

  private static double x(double recall) {
    double missedAtLeft = 1 - RECALLS.getFirst();
    return LEFT
        + (RIGHT - LEFT)
            * Math.log((1 - recall) / missedAtLeft)
            / Math.log((1 - RECALLS.getLast()) / missedAtLeft);
  }

  private double y(double rate) {
    return BOTTOM - (BOTTOM - Svg.TOP) * Math.log(rate / least) / Math.log(most / least);
  }
}
