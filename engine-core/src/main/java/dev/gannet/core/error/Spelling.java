package dev.gannet.core.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Words the part of an error that quotes a name and offers the one probably meant. */
public final class Spelling {
  private static final int LONGEST_QUOTE = 120;

  private Spelling() {}

  public static String suggestion(String given, Collection<String> known) {
    String name = shorten(given).toLowerCase(Locale.ROOT);
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return known.stream()
        .sorted()
        .min(
            Comparator.comparing(
                candidate -> distance.apply(name, candidate.toLowerCase(Locale.ROOT))))
        .map(nearest -> " The nearest known name is `" + nearest + "`.")
        .orElse("");
  }

  public static String shorten(String text) {
    return text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...";
  }
}
