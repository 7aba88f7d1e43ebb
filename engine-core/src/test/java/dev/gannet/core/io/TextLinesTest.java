package dev.gannet.core.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextLinesTest {
  @TempDir Path folder;

  private List<String> read(byte[] bytes) throws IOException {
    List<String> found = new ArrayList<>();
    try (TextLines lines = new TextLines(Files.write(folder.resolve("f"), bytes))) {
      for (TextLines.Line line = lines.next(); line != null; line = lines.next()) {
        try {
          found.add(line.number() + " " + line.text());
        } catch (GannetException e) {
          found.add(line.number() + " " + e.code());
        }
      }
    }
    return found;
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void marksLineEndsAndBlankLinesChangeNothing(String charset) throws IOException {
    assertThat(read("\ufeffé\r\n\r\n \nb\rc".getBytes(Charset.forName(charset))))
        .containsExactly("1 é", "4 b", "5 c");
  }

  @Test
  void aLineInAnotherEncodingFailsAlone() throws IOException {
    assertThat(read("a\né\nb\n".getBytes(ISO_8859_1)))
        .containsExactly("1 a", "2 UNREADABLE_DOCUMENT", "3 b");
  }
}
