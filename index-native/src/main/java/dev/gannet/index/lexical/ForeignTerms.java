package dev.gannet.index.lexical;

import dev.gannet.index.text.PassageTerms;
import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of the terms of a segment's few passages that are not English. Every query word
 * has about three such terms, and seeking them would slow each search of an English tenant.
 */
final class ForeignTerms {
  /** With more, they are too often present for a filter to pay for the time to build it. */
  private static final int MOST_TERMS = 100_000;

  private static final int BITS_PER_TERM = 16;

  private final @Nullable FixedBitSet hashes;

  ForeignTerms(TermsEnum dictionary) throws IOException {
    IntStream.Builder found = IntStream.builder();
    int count = 0;
    for (BytesRef term = dictionary.next();
        term != null && PassageTerms.isForeign(term) && count < MOST_TERMS;
        term = dictionary.next()) {
      found.add(term.hashCode());
      count++;
    }
    FixedBitSet bits = new FixedBitSet(1 + count * BITS_PER_TERM);
    found.build().forEach(hash -> bits.set(Math.floorMod(hash, bits.length())));
    hashes = count < MOST_TERMS ? bits : null;
  }

  boolean mayHave(BytesRef term) {
    return hashes == null
        || !PassageTerms.isForeign(term)
        || hashes.get(Math.floorMod(term.hashCode(), hashes.length()));
  }
}
