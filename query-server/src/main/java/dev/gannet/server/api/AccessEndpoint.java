package dev.gannet.server.api;

import dev.gannet.core.Limits;
import dev.gannet.core.access.AccessExplanation;
import dev.gannet.core.access.Role;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.search.DocumentReader;
import dev.gannet.server.http.Call;
import dev.gannet.server.http.Endpoint;
import dev.gannet.server.http.RateLimits;
import dev.gannet.server.http.Reply;
import java.util.Set;
import java.util.concurrent.Executor;

/** {@code POST /v1/documents/{id}/access}: tells an admin why a reader can or cannot see it. */
final class AccessEndpoint {
  private AccessEndpoint() {}

  static Endpoint endpoint(DocumentReader documents, Executor threads) {
    return new Endpoint(
        "POST",
        "/v1/documents/:id/access",
        Role.ADMIN,
        Limits.SEARCH_BODY_BYTES,
        Set.of(),
        RateLimits.Rate.READS,
        Endpoint.blocking(threads, call -> explain(documents, call)));
  }

  private static Reply explain(DocumentReader documents, Call call) {
    String id = DocumentEndpoints.id(call);
    AccessExplanation access =
        documents.explain(call.tenant(), JsonInput.read(call.body().bytes(), ReaderJson::read), id);
    return Reply.ok(
        out -> {
          out.writeNumberProperty("version", access.version());
          out.writeStringProperty("id", id);
          out.writeBooleanProperty("visible", access.visible());
          Json.writeObjects(
              out,
              "clauses",
              access.clauses(),
              clause -> {
                Json.writeStrings(out.writeName("principals"), clause.principals());
                out.writeBooleanProperty("matches", clause.matches());
                Json.writeStrings(out.writeName("chain"), clause.chain());
              });
        });
  }
}
