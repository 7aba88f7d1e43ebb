package dev.gannet.core.search;

/**
 * Why a chunk ranks where it does. A search that did not run leaves its fields NaN.
 *
 * @param keyword the BM25 score
 * @param keywordPart what the keyword search added to a hybrid score
 * @param vectorPart what the vector search added to it
 * @param exactMatches how many of the query's identifiers the chunk holds whole; it outranks any
 *     chunk with fewer
 */
public record Scores(
    float score,
    float keyword,
    float similarity,
    float keywordPart,
    float vectorPart,
    int exactMatches) {

  Scores withScore(float value) {
    return new Scores(value, keyword, similarity, keywordPart, vectorPart, exactMatches);
  }
}
