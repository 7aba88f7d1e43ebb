package dev.gannet.runtime;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;

/** How the process's log lines are written, if {@link LogLines} writes them. */
enum LogFormat {
  TEXT,
  JSON;

  private static final AtomicReference<LogFormat> CURRENT = new AtomicReference<>(TEXT);

  static LogFormat current() {
    return requireNonNull(CURRENT.get());
  }

  void use() {
    CURRENT.set(this);
  }
}
