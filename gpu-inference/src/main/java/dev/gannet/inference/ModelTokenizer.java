package dev.gannet.inference;

import ai.djl.huggingface.tokenizers.Encoding;
import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import ai.djl.huggingface.tokenizers.jni.CharSpan;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Tokenizer;
import dev.gannet.inference.model.BertModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A model's own tokenizer, with the padding and truncation in its file turned off. The garbage
 * collector frees it, since a writer may still be cutting text when the embedder closes.
 */
final class ModelTokenizer implements Tokenizer {
  /** The library builds several objects for each token, so long texts go through in slices. */
  private static final int SLICE_CHARS = 16 << 10;

  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  private final HuggingFaceTokenizer tokenizer;
  private final int maxTokens;
  private final int specialTokens;

  ModelTokenizer(BertModel model) throws IOException {
    NoTelemetry.ensure();
    try (InputStream file = Files.newInputStream(model.tokenizer())) {
      tokenizer =
          HuggingFaceTokenizer.newInstance(file, Map.of("padding", "false", "truncation", "false"));
    } catch (RuntimeException e) {
      throw new IOException("its tokenizer does not load (" + GannetException.reason(e) + ")", e);
    }
    maxTokens = model.maxTokens();
    specialTokens = encode("", true).getIds().length;
  }

  @Override
  public int tokenLimit() {
    return maxTokens - specialTokens;
  }

  @Override
  public int[] tokenStarts(String text) {
    IntStream.Builder starts = IntStream.builder();
    for (int from = 0; from < text.length(); ) {
      int to = sliceEnd(text, from);
      // Spans count code points, and Java counts UTF-16 units.
      int codePoint = 0;
      int offset = from;
      for (CharSpan span : encode(text.substring(from, to), false).getCharTokenSpans()) {
        if (span != null && span.getStart() > codePoint) {
          offset = text.offsetByCodePoints(offset, span.getStart() - codePoint);
          codePoint = span.getStart();
        }
        starts.add(offset);
      }
      from = to;
    }
    return starts.build().toArray();
  }

  /** The model's input. A text past the limit loses its end but keeps its closing token. */
  int[] tokenIds(String text) {
    long[] ids = encode(text, true).getIds();
    int[] input = new int[Math.min(ids.length, maxTokens)];
    Arrays.setAll(input, i -> (int) ids[i == input.length - 1 ? ids.length - 1 : i]);
    return input;
  }

  /** Half a surrogate pair would garble the whole text on its way to native code. */
  private Encoding encode(String text, boolean withSpecialTokens) {
    return tokenizer.encode(LONE_SURROGATE.matcher(text).replaceAll(" "), withSpecialTokens, false);
  }

  private static int sliceEnd(String text, int from) {
    int limit = from + SLICE_CHARS;
    if (limit >= text.length()) {
      return text.length();
    }
    for (int end = limit; end > from + SLICE_CHARS / 2; end--) {
      if (text.charAt(end) == ' ' || text.charAt(end) == '\n') {
        return end;
      }
    }
    return Character.isLowSurrogate(text.charAt(limit)) ? limit - 1 : limit;
  }
}
