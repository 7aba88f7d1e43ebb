package dev.gannet.ingest.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.gannet.core.document.Block;
import dev.gannet.core.document.Content;
import dev.gannet.core.error.GannetException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileParserTest {
  private static final String MARKDOWN =
      """
      ---
      title: Prices
      year: 2020
      ---
      # Café *menu*

      Der Preis für Kaffee beträgt 3 €.

      ```
      # code
      ```

      | a | b |
      |---|---|
      | 1 | 2 |
      """;

  private static Content parse(String name, byte[] bytes) {
    return new FileParser().parse(name, bytes);
  }

  private static List<Block> blocks(Content content) {
    return content.parts().getFirst().blocks();
  }

  private static byte[] pdf(String... pages) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (PDDocument document = new PDDocument()) {
      for (String text : pages) {
        PDPage page = new PDPage();
        document.addPage(page);
        try (PDPageContentStream content = new PDPageContentStream(document, page)) {
          content.beginText();
          content.setFont(new PDType1Font(Standard14Fonts.FontName.HELVETICA), 12);
          content.newLineAtOffset(50, 500);
          content.showText(text);
          content.endText();
        }
      }
      document.save(bytes);
    }
    return bytes.toByteArray();
  }

  private static byte[] docx(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Map<String, String> parts =
        new TreeMap<>(
            Map.of(
                "[Content_Types].xml",
                    """
                    <Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
                    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
                    <Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>
                    </Types>\
                    """,
                "_rels/.rels",
                    """
                    <Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
                    <Relationship Id="r" Target="word/document.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>
                    </Relationships>\
                    """,
                "word/document.xml",
                    """
                    <w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
                    <w:p><w:r><w:t>%s</w:t></w:r></w:p>
                    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
                    </w:body></w:document>\
                    """
                        .formatted(text)));
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (var part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void markdownKeepsItsStructureAndLines() {
    Content content = parse("a.md", MARKDOWN.getBytes(UTF_8));
    assertThat(content.title()).isEqualTo("Prices");
    assertThat(content.parts().getFirst().metadata().tree().path("year").asInt()).isEqualTo(2020);
    assertThat(blocks(content))
        .extracting(Block::kind, Block::line)
        .containsExactly(
            tuple(Block.Kind.HEADING, 5),
            tuple(Block.Kind.PROSE, 7),
            tuple(Block.Kind.CODE, 9),
            tuple(Block.Kind.TABLE, 13));
    assertThat(blocks(content).getFirst().text()).isEqualTo("Café menu");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "windows-1252,false"})
  void aFileSavedOnWindowsReadsLikeTheCleanOne(String charset, boolean marked) {
    byte[] saved =
        ((marked ? "\ufeff" : "") + MARKDOWN.replace("\n", "\r\n"))
            .getBytes(Charset.forName(charset));
    assertThat(parse("A.MD", saved)).isEqualTo(parse("a.md", MARKDOWN.getBytes(UTF_8)));
  }

  @Test
  void htmlGivesItsTextAndNotItsFurniture() {
    Content content =
        parse(
            "a.html",
            """
            <title>Page</title><style>p {}</style><nav>Home</nav><h2>Top<b>ic</b></h2><p>One<br>two &amp; three</p><script>x()</script>
            <table><tr><th>a<th>b<tr><td>1<td><p>2</table><pre>  x\n  y</pre>\
            """
                .getBytes(UTF_8));
    assertThat(content.title()).isEqualTo("Page");
    assertThat(blocks(content))
        .extracting(Block::text)
        .containsExactly("Topic", "One two & three", "a | b\n1 | 2", "x\n  y");
  }

  @Test
  void aPdfKnowsItsPagesEvenWithoutAnExtension() throws IOException {
    assertThat(blocks(parse("upload", pdf("First", "Second"))))
        .extracting(Block::text, Block::page)
        .containsExactly(tuple("First", 1), tuple("Second", 2));
  }

  @Test
  void aDocxGivesParagraphsAndTables() throws IOException {
    assertThat(blocks(parse("a.docx", docx("Hello"))))
        .extracting(Block::kind, Block::text)
        .containsExactly(tuple(Block.Kind.PROSE, "Hello"), tuple(Block.Kind.TABLE, "cell"));
  }

  @Test
  void aFileThatCannotBeReadSaysWhy() throws IOException {
    byte[] pdf = pdf("First");
    assertThatThrownBy(() -> parse("a.pdf", Arrays.copyOf(pdf, pdf.length / 2)))
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> parse("a.pdf", pdf(""))).hasMessageContaining("no text");
    assertThatThrownBy(() -> parse("a.docx", Arrays.copyOf(docx("Hello"), 200)))
        .isInstanceOf(GannetException.class)
        .hasMessageMatching(".*(corrupt|DOCX).*");
    assertThatThrownBy(() -> parse("a.txt", docx("Hello"))).hasMessageContaining("binary");
    assertThatThrownBy(() -> parse("a.png", HexFormat.of().parseHex("89504e470d0a1a0a0000000d")))
        .hasMessageContaining("image/png");
  }

  @Test
  void aRotatedPageKeepsItsWordsWhole() throws IOException {
    ByteArrayOutputStream rotated = new ByteArrayOutputStream();
    try (PDDocument document = Loader.loadPDF(pdf("Words on a turned page"))) {
      document.getPage(0).setRotation(90);
      document.save(rotated);
    }
    assertThat(parse("a.pdf", rotated.toByteArray()).text()).isEqualTo("Words on a turned page");
  }
}
