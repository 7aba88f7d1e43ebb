package dev.gannet.core.telemetry;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** A metric's series: one for each list of label values, registered at its first use. */
abstract class Family<S> {
  final String name;
  final String help;
  private final List<String> labels;
  private final Map<List<String>, S> series = new ConcurrentHashMap<>();

  Family(String name, String help, String... labels) {
    this.name = name;
    this.help = help;
    this.labels = List.of(labels);
  }

  abstract S register(Tags tags);

  final S series(String... values) {
    S found = series.get(Arrays.asList(values));
    return found != null
        ? found
        : series.computeIfAbsent(List.of(values), key -> register(tags(key)));
  }

  /** Forgets each series whose label values {@code gone} accepts, such as a deleted schedule's. */
  public final void removeIf(Predicate<List<String>> gone) {
    for (List<String> values : series.keySet()) {
      if (gone.test(values)) {
        series.computeIfPresent(
            values,
            (key, _) -> {
              for (Meter meter : Metrics.registry().find(name).tags(tags(key)).meters()) {
                Metrics.registry().remove(meter);
              }
              return null;
            });
      }
    }
  }

  private Tags tags(List<String> values) {
    if (values.size() != labels.size()) {
      throw new IllegalArgumentException(name + " has the labels " + labels);
    }
    Tags tags = Tags.empty();
    for (int i = 0; i < values.size(); i++) {
      tags = tags.and(labels.get(i), values.get(i));
    }
    return tags;
  }
}
