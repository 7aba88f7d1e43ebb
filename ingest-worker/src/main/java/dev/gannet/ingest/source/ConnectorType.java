package dev.gannet.ingest.source;

import dev.gannet.core.document.DocumentParser;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** One {@code type} of the connector file. Types are found by {@link java.util.ServiceLoader}. */
public interface ConnectorType {
  /** What a connector may need of the process that runs it. */
  record Context(DocumentParser parser, InstantSource clock, Set<Path> otherFolders) {}

  /** A source whose settings have been checked. Creating it contacts nothing. */
  interface Source {
    /** Tells it from other sources: a folder's real path, or a URL. */
    String location();

    Connector open(Context context);
  }

  String name();

  /** The fields that it adds to those of every connector. */
  List<String> fields();

  /** Throws an error that names the field at fault. */
  Source configure(String id, JsonNode fields);
}
