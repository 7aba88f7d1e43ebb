package dev.gannet.index.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentFileTest {
  @TempDir Path folder;
  private Path path;
  private byte[] whole;

  @BeforeEach
  void write() throws IOException {
    path = folder.resolve("s");
    try (SegmentFileWriter out = new SegmentFileWriter(path)) {
      out.intSection("numbers", new int[] {1, 2, 3});
      Records.write(out, "texts", Stream.of("", "gannet").map(text -> text.getBytes(UTF_8)));
      out.finish("s", 7);
    }
    whole = Files.readAllBytes(path);
  }

  private ErrorCode refusal(byte[] bytes, String name, long generation) throws IOException {
    Files.write(path, bytes);
    return catchThrowableOfType(
            GannetException.class, () -> SegmentFile.open(path, name, generation).close())
        .code();
  }

  @Test
  void readsBackWhatWasWritten() throws IOException {
    try (SegmentFile file = SegmentFile.open(path, "s", 7)) {
      assertThat(file.section("numbers").toArray(Layouts.INT)).containsExactly(1, 2, 3);
      assertThat(new Records(file.section("texts")).get(1)).asString(UTF_8).isEqualTo("gannet");
    }
  }

  @Test
  void anyFlippedByteOrLostEndIsDetected() throws IOException {
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) (1 << (at % 7));
      assertThat(refusal(flipped, "s", 7))
          .isIn(ErrorCode.SEGMENT_DAMAGED, ErrorCode.FORMAT_TOO_NEW);
      assertThat(refusal(Arrays.copyOf(whole, at), "s", 7)).isEqualTo(ErrorCode.SEGMENT_DAMAGED);
    }
  }

  @Test
  void anotherSegmentGenerationOrFormatIsRefused() throws IOException {
    assertThat(refusal(whole, "t", 7)).isEqualTo(ErrorCode.SEGMENT_DAMAGED);
    assertThat(refusal(whole, "s", 8)).isEqualTo(ErrorCode.SEGMENT_DAMAGED);
    whole[Long.BYTES]++;
    assertThat(refusal(whole, "s", 7)).isEqualTo(ErrorCode.FORMAT_TOO_NEW);
  }
}
