package dev.gannet.ingest.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import org.apache.tika.detect.AutoDetectReader;
import org.apache.tika.detect.DefaultDetector;
import org.apache.tika.detect.DefaultEncodingDetector;
import org.apache.tika.detect.Detector;
import org.apache.tika.detect.EncodingDetector;
import org.apache.tika.exception.EncryptedDocumentException;
import org.apache.tika.exception.TikaException;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.TikaCoreProperties;
import org.apache.tika.parser.EmptyParser;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.html.HtmlMapper;
import org.apache.tika.parser.html.IdentityHtmlMapper;
import org.apache.tika.parser.html.JSoupParser;
import org.apache.tika.parser.microsoft.ooxml.OOXMLParser;
import org.apache.tika.parser.pdf.OcrConfig;
import org.apache.tika.parser.pdf.PDFParser;
import org.apache.tika.parser.pdf.PDFParserConfig;
import org.xml.sax.SAXException;

/**
 * The calls into Apache Tika. Attachments and images are not opened, and no other program is run.
 */
final class TikaParsers {
  private static final EncodingDetector ENCODINGS = new DefaultEncodingDetector();

  private TikaParsers() {}

  static String mediaType(byte[] bytes) throws IOException {
    try (TikaInputStream in = TikaInputStream.get(bytes)) {
      return Types.DETECTOR.detect(in, new Metadata(), new ParseContext()).getBaseType().toString();
    }
  }

  /** The decoded text, with Unix line ends. */
  static String text(byte[] bytes) throws IOException, TikaException {
    try (Reader reader =
        new AutoDetectReader(new ByteArrayInputStream(bytes), new Metadata(), ENCODINGS)) {
      String text = reader.readAllAsString();
      if (text.indexOf('\0') >= 0) {
        throw unreadable("The file holds binary data, not text.");
      }
      return text.replace("\r\n", "\n").replace('\r', '\n');
    }
  }

  static Parsed html(byte[] bytes) throws IOException, SAXException, TikaException {
    ParseContext context = new ParseContext();
    context.set(HtmlMapper.class, IdentityHtmlMapper.INSTANCE);
    return parse(new JSoupParser(ENCODINGS), bytes, context);
  }

  static Parsed pdf(byte[] bytes) throws IOException, SAXException, TikaException {
    // PDFBox would read what is left of a cut-off file without a word.
    String raw = new String(bytes, ISO_8859_1);
    if (raw.lastIndexOf("%%EOF") < raw.lastIndexOf(" obj")) {
      throw unreadable("The PDF is cut short; copy or export it again.");
    }
    OcrConfig ocr = new OcrConfig();
    ocr.setStrategy(OcrConfig.Strategy.NO_OCR);
    PDFParserConfig config = new PDFParserConfig();
    config.setOcr(ocr);
    config.setCatchIntermediateIOExceptions(false);
    config.setExtractBookmarksText(false);
    // Or the words of a rotated page are broken up.
    config.setDetectAngles(true);
    ParseContext context = new ParseContext();
    context.set(PDFParserConfig.class, config);
    Parsed parsed = parse(new PDFParser(), bytes, context);
    if (parsed.blocks().isEmpty()) {
      throw unreadable("The PDF has no text, as with a scan; run OCR on it first.");
    }
    return parsed;
  }

  static Parsed docx(byte[] bytes) throws IOException, SAXException, TikaException {
    String type = mediaType(bytes);
    if (type.endsWith("protected")) {
      throw new EncryptedDocumentException();
    }
    if (!type.contains("word") || type.equals("application/msword")) {
      throw unreadable("The file is " + type + ", not a whole DOCX; save it again as one.");
    }
    return parse(new OOXMLParser(), bytes, new ParseContext());
  }

  private static Parsed parse(Parser parser, byte[] bytes, ParseContext context)
      throws IOException, SAXException, TikaException {
    context.set(Parser.class, EmptyParser.INSTANCE);
    Metadata metadata = new Metadata();
    XhtmlBlocks blocks = new XhtmlBlocks(parser instanceof PDFParser);
    try (TikaInputStream in = TikaInputStream.get(bytes)) {
      parser.parse(in, blocks, metadata, context);
    }
    return blocks.finish(requireNonNullElse(metadata.get(TikaCoreProperties.TITLE), ""));
  }

  /** Words a parser's failure by its deepest cause. */
  static GannetException failure(Throwable failure) {
    return switch (failure) {
      case GannetException known -> known;
      case EncryptedDocumentException _ ->
          unreadable("The file needs a password; ingest a copy without one.");
      case StackOverflowError _ -> unreadable("The file is nested too deeply to read.");
      default ->
          failure.getCause() != null
              ? failure(failure.getCause())
              : unreadable(
                  "The file is corrupt: " + Spelling.shorten(GannetException.reason(failure)));
    };
  }

  private static GannetException unreadable(String message) {
    return new GannetException(ErrorCode.UNREADABLE_DOCUMENT, message);
  }

  /** Apart, because its table of types takes long to load and most files are known by name. */
  private static final class Types {
    static final Detector DETECTOR = new DefaultDetector();
  }
}
