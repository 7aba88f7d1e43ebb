package dev.gannet.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.Limits;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a text file by lines: UTF-8, or what its byte-order mark says. A line that is too long or
 * does not decode fails alone. Blank lines are skipped.
 */
public final class TextLines implements Closeable {
  /** A noncharacter, standing in for bytes that do not decode. */
  private static final char UNDECODABLE = '\uffff';

  /** One line that is not blank, numbered from 1. */
  public static final class Line {
    private final int number;
    private final String content;

    private Line(int number, String content) {
      this.number = number;
      this.content = content;
    }

    public int number() {
      return number;
    }

    public int length() {
      return content.length();
    }

    /** Throws if the line could not be read. */
    public String text() {
      if (content.length() > Limits.WRITE_BODY_BYTES) {
        throw new GannetException(
            ErrorCode.TOO_LARGE,
            "The line is longer than " + (Limits.WRITE_BODY_BYTES >> 20) + " MiB.");
      }
      if (content.indexOf(UNDECODABLE) >= 0 || content.indexOf('\0') >= 0) {
        throw new GannetException(
            ErrorCode.UNREADABLE_DOCUMENT,
            "The line is not UTF-8; save the file in that encoding.");
      }
      return content;
    }
  }

  private final FileChannel channel;
  private final Reader reader;
  private final char[] buffer = new char[1 << 16];
  private int position;
  private int filled;
  private int number;
  private boolean afterReturn;

  public TextLines(Path file) throws IOException {
    channel = FileChannel.open(file);
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(Channels.newInputStream(channel))
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
    reader =
        new InputStreamReader(
            in,
            charset
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE)));
  }

  public long bytesRead() throws IOException {
    return channel.position();
  }

  /** Null at the end of the file. */
  public @Nullable Line next() throws IOException {
    StringBuilder line = new StringBuilder();
    while (fill()) {
      int from = position;
      while (position < filled && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      // Past the limit, only enough is kept to tell that it was passed.
      line.append(
          buffer, from, Math.min(position - from, Limits.WRITE_BODY_BYTES + 1 - line.length()));
      if (position < filled) {
        boolean secondHalfOfCrLf = afterReturn && line.isEmpty() && buffer[position] == '\n';
        afterReturn = buffer[position++] == '\r';
        number += secondHalfOfCrLf ? 0 : 1;
        String text = line.toString();
        if (!text.isBlank()) {
          return new Line(number, text);
        }
        line.setLength(0);
      }
    }
    return line.toString().isBlank() ? null : new Line(++number, line.toString());
  }

  private boolean fill() throws IOException {
    if (position == filled) {
      position = 0;
      filled = Math.max(0, reader.read(buffer));
    }
    return position < filled;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
