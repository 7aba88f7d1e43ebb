package dev.gannet.inference.model;

import static ai.djl.huggingface.tokenizers.jni.TokenizersLibrary.LIB;

import ai.djl.huggingface.tokenizers.Encoding;
import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import ai.djl.huggingface.tokenizers.jni.CharSpan;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.NoTelemetry;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * A model's own tokenizer, with the padding and truncation in its file turned off. The garbage
 * collector frees it, since a writer may still be cutting text when the model closes.
 */
public final class ModelTokenizer {
  /** Long texts go through in slices, which bounds the library's memory and lets it stop early. */
  private static final int SLICE_CHARS = 16 << 10;

  private static final int LEAST_SLICE_CHARS = 256;
  private static final int CHARS_PER_TOKEN_AT_MOST = 16;

  private final HuggingFaceTokenizer tokenizer;
  private final boolean lowerCase;
  private final Template single;
  private final Template pair;

  /** The special tokens before, between and after the texts of one input. */
  private record Template(int[] before, int[] between, int[] after, boolean typed) {
    static Template of(Encoding sample) {
      long[] ids = sample.getIds();
      long[] special = sample.getSpecialTokenMask();
      int first = 0;
      int last = ids.length - 1;
      while (special[first] == 1) {
        first++;
      }
      while (special[last] == 1) {
        last--;
      }
      Function<IntStream, int[]> at =
          places -> places.filter(i -> special[i] == 1).map(i -> (int) ids[i]).toArray();
      return new Template(
          at.apply(IntStream.range(0, first)),
          at.apply(IntStream.range(first, last)),
          at.apply(IntStream.range(last, ids.length)),
          sample.getTypeIds()[last] == 1);
    }

    int length() {
      return before.length + between.length + after.length;
    }

    Tokens fill(int[] first, int[] second) {
      java.nio.IntBuffer ids = java.nio.IntBuffer.allocate(length() + first.length + second.length);
      int secondFrom = ids.put(before).put(first).put(between).position();
      return new Tokens(ids.put(second).put(after).array(), typed ? secondFrom : ids.capacity());
    }
  }

  public ModelTokenizer(Path file, boolean lowerCase) throws IOException {
    NoTelemetry.ensure();
    this.lowerCase = lowerCase;
    try (InputStream json = Files.newInputStream(file)) {
      tokenizer =
          HuggingFaceTokenizer.newInstance(json, Map.of("padding", "false", "truncation", "false"));
      single = Template.of(tokenizer.encode("a", true, false));
      pair = Template.of(tokenizer.encode("a", "b", true, false));
    } catch (RuntimeException e) {
      throw new IOException("its tokenizer does not load (" + GannetException.reason(e) + ")", e);
    }
  }

  /** How many special tokens an input of one text has. */
  public int singleOverhead() {
    return single.length();
  }

  public int pairOverhead() {
    return pair.length();
  }

  public Tokens single(int[] text) {
    return single.fill(text, new int[0]);
  }

  public Tokens pair(int[] first, int[] second) {
    return pair.fill(first, second);
  }

  /** The text's first tokens, without special ones. */
  public int[] ids(String text, int most) {
    int[] ids = new int[0];
    for (int from = 0, to; from < text.length() && ids.length < most; from = to) {
      to =
          sliceEnd(
              text,
              from,
              Math.clamp((long) CHARS_PER_TOKEN_AT_MOST * most, LEAST_SLICE_CHARS, SLICE_CHARS));
      long[] slice = encode(text, from, to, LIB::getTokenIds);
      int had = ids.length;
      ids = Arrays.copyOf(ids, Math.min(most, had + slice.length));
      for (int i = had; i < ids.length; i++) {
        ids[i] = (int) slice[i - had];
      }
    }
    return ids;
  }

  /** The index in {@code text} at which each token starts. */
  public int[] starts(String text) {
    IntStream.Builder starts = IntStream.builder();
    for (int from = 0, to; from < text.length(); from = to) {
      to = sliceEnd(text, from, SLICE_CHARS);
      // Spans count code points, and Java counts UTF-16 units.
      int codePoint = 0;
      int offset = from;
      for (CharSpan span : encode(text, from, to, LIB::getTokenCharSpans)) {
        if (span != null && span.getStart() > codePoint) {
          offset = text.offsetByCodePoints(offset, span.getStart() - codePoint);
          codePoint = span.getStart();
        }
        starts.add(offset);
      }
    }
    return starts.build().toArray();
  }

  /** Reads one column of the result. The library's own method copies out all eight. */
  private <T> T encode(String text, int from, int to, LongFunction<T> column) {
    StringBuilder clean = new StringBuilder(to - from);
    for (int at = from, point; at < to; at += Character.charCount(point)) {
      point = text.codePointAt(at);
      // Half a surrogate pair would garble the whole text on its way to native code.
      clean.appendCodePoint(
          Character.getType(point) == Character.SURROGATE
              ? ' '
              : lowerCase ? Character.toLowerCase(point) : point);
    }
    long encoding = LIB.encode(tokenizer.getHandle(), clean.toString(), false);
    try {
      return column.apply(encoding);
    } finally {
      LIB.deleteEncoding(encoding);
      Reference.reachabilityFence(tokenizer);
    }
  }

  private static int sliceEnd(String text, int from, int chars) {
    int limit = from + chars;
    if (limit >= text.length()) {
      return text.length();
    }
    for (int end = limit; end > from + chars / 2; end--) {
      if (text.charAt(end) == ' ' || text.charAt(end) == '\n') {
        return end;
      }
    }
    return Character.isLowSurrogate(text.charAt(limit)) ? limit - 1 : limit;
  }
}
