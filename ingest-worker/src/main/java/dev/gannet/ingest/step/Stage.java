package dev.gannet.ingest.step;

/** What a batch needs next. Each stage has its own needs of a machine. */
public enum Stage {
  FETCH,
  PARSE,
  EMBED,
  PUBLISH,
  DONE
}
