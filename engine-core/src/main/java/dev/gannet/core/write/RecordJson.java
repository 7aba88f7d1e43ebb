package dev.gannet.core.write;

import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.Limits;
import dev.gannet.core.Names;
import dev.gannet.core.access.Acl;
import dev.gannet.core.document.Block;
import dev.gannet.core.document.Content;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import dev.gannet.core.json.JsonInput;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a document record, the same over HTTP and in an imported file. */
public final class RecordJson {
  private static final List<String> FIELDS =
      List.of(
          "id",
          "_id",
          "text",
          "title",
          "url",
          "metadata",
          "acl",
          "vector",
          "chunks",
          "source_version");
  private static final List<String> CHUNK_FIELDS = List.of("text", "vector", "metadata");
  private static final int MOST_CHUNKS = 100_000;

  private final JsonInput in;
  private final PartJson whole = new PartJson();
  private String id = "";
  private String title = "";
  private @Nullable String url;
  private @Nullable Acl acl;
  private @Nullable Long sourceVersion;
  private @Nullable List<Content.Part> chunks;
  private @Nullable GannetException fault;

  private RecordJson(JsonInput in) {
    this.in = in;
  }

  /** A bad value makes the record {@link Write.Unreadable}; an unknown field or bad JSON throws. */
  public static Write read(JsonInput in) {
    RecordJson record = new RecordJson(in);
    // Each field is tried alone, so that a failure can name an id that comes after it.
    in.attempt(
            () ->
                in.object(
                    FIELDS, name -> in.attempt(() -> record.field(name)).ifPresent(record::fail)))
        .ifPresent(record::fail);
    try {
      return record.toPut();
    } catch (GannetException e) {
      return new Write.Unreadable(Spelling.shorten(record.id), e);
    }
  }

  /**
   * A list of principals, or a list of such lists. Null is refused: it could be read as everyone.
   */
  public static Acl acl(JsonInput in) {
    if (!in.isArray()) {
      throw in.invalid(
          "must be a list of principals such as [\"group:finance\"]; [] means nobody.");
    }
    List<String> principals = new ArrayList<>();
    List<List<String>> clauses = new ArrayList<>();
    in.array(
        Limits.PRINCIPALS,
        () ->
            in.isArray()
                ? clauses.add(in.array(Limits.PRINCIPALS, in::string))
                : principals.add(in.string()));
    if (!principals.isEmpty() && !clauses.isEmpty()) {
      throw in.invalid("must hold either principals or lists of principals, not both.");
    }
    return clauses.isEmpty() ? Acl.anyOf(principals) : Acl.allOf(clauses);
  }

  private void fail(GannetException cause) {
    if (fault == null) {
      fault = cause;
    }
  }

  private void field(String name) {
    if (in.isNull() && !name.equals("acl")) {
      return;
    }
    switch (name) {
      case "id", "_id" -> {
        if (!id.isEmpty()) {
          throw in.invalid("repeats the id; give either `id` or `_id`.");
        }
        id = in.identifier();
      }
      case "title" -> title = in.string(Limits.TITLE_CHARS);
      case "url" -> url = in.string(Limits.URL_CHARS);
      case "acl" -> acl = acl(in);
      case "source_version" -> sourceVersion = in.longInteger(0, Long.MAX_VALUE);
      case "chunks" -> chunks = in.array(MOST_CHUNKS, this::chunk);
      default -> whole.field(in, name);
    }
  }

  private Content.Part chunk() {
    PartJson chunk = new PartJson();
    in.object(CHUNK_FIELDS, name -> chunk.field(in, name));
    if (chunk.isEmpty()) {
      throw in.invalid("needs `text`.");
    }
    return new Content.Part(
        List.of(new Block(Block.Kind.PROSE, requireNonNullElse(chunk.text, ""), 0, 0, 0)),
        chunk.vector,
        chunk.metadata);
  }

  private Write toPut() {
    if (fault != null) {
      throw fault;
    }
    String checkedId = Names.normalized("id", id);
    if (chunks != null && !whole.isEmpty()) {
      throw GannetException.invalid(
          "chunks", "replaces `text` and `vector`; give one or the other.");
    }
    if (chunks == null && whole.isEmpty()) {
      throw GannetException.invalid(
          "text", "is required, unless the record has `chunks` or a `vector`.");
    }
    Content content =
        chunks != null
            ? new Content(title, chunks)
            : Content.plain(title, requireNonNullElse(whole.text, ""), whole.vector);
    return new Write.Put(
        checkedId, Write.Body.of(content), acl, whole.metadata, url, sourceVersion);
  }

  /** The fields that a record and one of its chunks both have. */
  private static final class PartJson {
    private @Nullable String text;
    private float @Nullable [] vector;
    private Metadata metadata = Metadata.EMPTY;

    void field(JsonInput in, String name) {
      if (in.isNull()) {
        return;
      }
      switch (name) {
        case "text" -> text = in.string();
        case "vector" -> vector = in.vector();
        default -> metadata = Metadata.of(in.tree());
      }
    }

    boolean isEmpty() {
      return text == null && vector == null;
    }
  }
}
