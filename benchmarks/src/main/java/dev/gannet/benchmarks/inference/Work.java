package dev.gannet.benchmarks.inference;

/** What one call asks of a model. */
enum Work {
  QUERY("embed a query"),
  PASSAGE("embed a passage"),
  PAIR("rerank a passage");

  private final String label;

  Work(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }
}
