package dev.gannet.ingest.source;

import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The connector type {@code folder}. */
public final class FolderType implements ConnectorType {
  @Override
  public String name() {
    return "folder";
  }

  @Override
  public List<String> fields() {
    return List.of("path");
  }

  @Override
  public Source configure(String id, JsonNode fields) {
    JsonNode path = fields.path("path");
    if (!path.isString() || path.stringValue().isBlank() || path.stringValue().contains("\0")) {
      throw GannetException.invalid("path", "is required, and must be a folder's path.");
    }
    return new Folder(id, Path.of(path.stringValue()).toAbsolutePath().normalize());
  }

  private record Folder(String id, Path path) implements Source {
    @Override
    public String location() {
      try {
        return path.toRealPath().toString();
      } catch (IOException _) {
        // Its ACL must reach its documents even while it is not mounted.
        return path.toString();
      }
    }

    @Override
    public Connector open(Context context) {
      Path root = Path.of(location());
      return new FolderConnector(id, root, root, context);
    }
  }
}
