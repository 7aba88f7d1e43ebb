package dev.gannet.index.text;

import java.util.List;

/**
 * One thing that a query asks for.
 *
 * @param spellings its terms, of which a passage has one at most, so that their counts add up
 * @param variants terms for its other forms; each weighs no more than the word itself
 * @param mostHolders it is an exact identifier if no more passages than this hold it
 */
public record QueryWord(List<Term> spellings, List<Term> variants, int mostHolders) {

  /** A term, and how much of the word's weight it gets. */
  public record Term(String text, float share) {}
}
