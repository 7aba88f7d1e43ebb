package dev.gannet.inference.model;

/**
 * One input of a model, special tokens included.
 *
 * @param secondFrom where the tokens of type 1 start, or the length if there are none
 */
public record Tokens(int[] ids, int secondFrom) {
  public int length() {
    return ids.length;
  }

  public int type(int at) {
    return at < secondFrom ? 0 : 1;
  }
}
