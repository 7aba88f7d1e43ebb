package dev.gannet.benchmarks.report;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;

/** A plot being drawn, from the top down. */
public final class Svg {
  static final int WIDTH = 760;
  static final int TOP = 48;

  /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
  private static final List<String> COLOURS =
      List.of("#0072b2", "#56b4e9", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#666666");

  private final StringBuilder shapes = new StringBuilder();
  private final List<String> series = new ArrayList<>();
  private double bottom = TOP;

  Svg(String title) {
    text(16, 26, "start", 15, title);
  }

  String colour(String name) {
    if (!series.contains(name)) {
      series.add(name);
    }
    return COLOURS.get(series.indexOf(name) % COLOURS.size());
  }

  @FormatMethod
  void shape(String format, Object... values) {
    shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  void text(double x, double y, String anchor, int size, String text) {
    shape(
        "<text x='%.0f' y='%.0f' text-anchor='%s' font-size='%d'>%s</text>",
        x, y, anchor, size, StringEscapeUtils.escapeXml10(text));
    bottom = Math.max(bottom, y);
  }

  String finish(List<String> footnotes) {
    double x = 16;
    double y = bottom + 28;
    for (String name : series) {
      shape("<rect x='%.0f' y='%.0f' width='10' height='10' fill='%s'/>", x, y - 9, colour(name));
      text(x + 14, y, "start", 12, name);
      x += 34 + 7 * name.length();
    }
    footnotes.forEach(note -> text(16, bottom + 18, "start", 10, note));
    return """
    <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%1$d' font-family='sans-serif'>
    <rect width='100%%' height='100%%' fill='white'/>
    %s</svg>
    """
        .formatted(WIDTH, Math.round(bottom + 14), shapes);
  }
}
