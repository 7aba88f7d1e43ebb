package dev.gannet.ingest.parse;

import dev.gannet.core.Limits;
import dev.gannet.core.document.Block;
import dev.gannet.core.document.Content;
import dev.gannet.core.document.DocumentParser;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Parses Markdown, HTML, PDF, DOCX and plain text. A parser's classes load when it is first needed.
 */
public final class FileParser implements DocumentParser {

  @Override
  public boolean accepts(String fileName) {
    // Word's lock files carry the extension of the document that is open.
    return Format.ofName(fileName).isPresent() && !fileName.startsWith("~$");
  }

  @Override
  public Content parse(String fileName, byte[] bytes) {
    Parsed parsed;
    try {
      parsed = parse(format(fileName, bytes), bytes);
    } catch (GannetException e) {
      throw e;
    } catch (Exception | StackOverflowError e) {
      throw TikaParsers.failure(e);
    }
    return new Content(
        title(parsed, fileName),
        List.of(new Content.Part(parsed.blocks(), null, parsed.metadata())));
  }

  private static Format format(String fileName, byte[] bytes) throws IOException {
    Optional<Format> byName = Format.ofName(fileName);
    if (byName.isPresent()) {
      return byName.get();
    }
    String type = TikaParsers.mediaType(bytes);
    return Format.ofMediaType(type)
        .orElseThrow(
            () ->
                new GannetException(
                    ErrorCode.UNSUPPORTED_FORMAT,
                    "The file is " + type + "; Gannet reads Markdown, HTML, PDF, DOCX and text."));
  }

  private static Parsed parse(Format format, byte[] bytes) throws Exception {
    return switch (format) {
      case TEXT -> new Parsed("", List.of(Block.plain(TikaParsers.text(bytes))), Metadata.EMPTY);
      case MARKDOWN -> Markdown.parse(TikaParsers.text(bytes));
      case HTML -> TikaParsers.html(bytes);
      case PDF -> TikaParsers.pdf(bytes);
      case DOCX -> TikaParsers.docx(bytes);
    };
  }

  /**
   * The stated title, else an opening heading, else the file's name unless there is no text at all.
   */
  private static String title(Parsed parsed, String fileName) {
    Optional<Block> first =
        parsed.blocks().stream().filter(block -> !block.text().isBlank()).findFirst();
    String title =
        !parsed.title().isBlank()
            ? parsed.title()
            : first
                .map(
                    block ->
                        block.kind() == Block.Kind.HEADING
                            ? block.text()
                            : fileName.replaceFirst("\\.\\w+$", ""))
                .orElse("");
    String tidy = XhtmlBlocks.collapse(title);
    return tidy.substring(0, Math.min(tidy.length(), Limits.TITLE_CHARS));
  }
}
