package dev.gannet.ingest.parse;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kinds of file that Gannet reads. */
enum Format {
  MARKDOWN("md|markdown|mdx"),
  HTML("html|htm|xhtml"),
  PDF("pdf"),
  DOCX("docx"),
  TEXT("txt|text|rst|adoc|asciidoc|org");

  /** Other names without an extension are as likely to be keys or programs as prose. */
  private static final Pattern PROSE_WITHOUT_EXTENSION =
      Pattern.compile("(?i)readme|licen[cs]e|changelog|notice|contributing");

  private final Pattern extensions;

  Format(String extensions) {
    this.extensions = Pattern.compile("(?is).*\\.(" + extensions + ")");
  }

  static Optional<Format> ofName(String fileName) {
    return PROSE_WITHOUT_EXTENSION.matcher(fileName).matches()
        ? Optional.of(TEXT)
        : Stream.of(values())
            .filter(format -> format.extensions.matcher(fileName).matches())
            .findFirst();
  }

  static Optional<Format> ofMediaType(String type) {
    return Optional.ofNullable(
        switch (type) {
          case "text/html", "application/xhtml+xml" -> HTML;
          case "application/pdf" -> PDF;
          case "application/vnd.openxmlformats-officedocument.wordprocessingml.document" -> DOCX;
          default -> type.startsWith("text/") ? TEXT : null;
        });
  }
}
