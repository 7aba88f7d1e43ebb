package dev.gannet.runtime;

import java.util.Map;

class DurableIngestionsTest extends IngestionsContract {
  @Override
  Map<String, String> runner() {
    return TestTemporal.variables();
  }
}
