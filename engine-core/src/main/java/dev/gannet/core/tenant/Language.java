package dev.gannet.core.tenant;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The language that most of a tenant's text is in.
 *
 * @param code of ISO 639-1, or {@code auto} when none is named
 */
public record Language(String code) {
  public static final Language AUTO = new Language("auto");
  public static final Language ENGLISH = new Language("en");

  /** Reads a code ({@code pt}), a tag ({@code pt-BR}), an English name or {@code auto}. */
  public static Language parse(String field, String given) {
    Map<String, Language> known = new HashMap<>(Map.of(AUTO.code(), AUTO));
    for (String code : Locale.getISOLanguages()) {
      // A locale replaces a withdrawn code with the current one.
      Locale locale = Locale.of(code);
      Language language = new Language(locale.getLanguage());
      known.put(code, language);
      known.put(locale.getDisplayLanguage(Locale.ENGLISH).toLowerCase(Locale.ROOT), language);
    }
    String name = given.toLowerCase(Locale.ROOT);
    Language language =
        known.get(name.matches("[a-z]{2}[-_]\\w{2,4}") ? name.substring(0, 2) : name);
    if (language == null) {
      throw GannetException.invalid(
          field,
          "must be `auto`, or a language's two-letter code or English name, such as `de` or"
              + " `german`."
              + Spelling.suggestion(name, known.keySet()));
    }
    return language;
  }
}
