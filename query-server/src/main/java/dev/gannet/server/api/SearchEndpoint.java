package dev.gannet.server.api;

import dev.gannet.core.Limits;
import dev.gannet.core.access.Role;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.search.SearchResponseJson;
import dev.gannet.core.search.SearchService;
import dev.gannet.server.http.Call;
import dev.gannet.server.http.Endpoint;
import dev.gannet.server.http.Reply;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** {@code POST /v1/search}. */
final class SearchEndpoint {
  /** A longer body would hold up the event loop while it is parsed. */
  private static final int LONGEST_INLINE_BODY = 64 << 10;

  private final SearchService service;
  private final Executor parsers;

  SearchEndpoint(SearchService service, Executor parsers) {
    this.service = service;
    this.parsers = parsers;
  }

  Endpoint endpoint() {
    return new Endpoint(
        "POST", "/v1/search", Role.READER, Limits.SEARCH_BODY_BYTES, Set.of(), this::handle);
  }

  private CompletableFuture<Reply> handle(Call call) {
    return call.body().length() <= LONGEST_INLINE_BODY
        ? search(call)
        : CompletableFuture.completedFuture(call).thenComposeAsync(this::search, parsers);
  }

  private CompletableFuture<Reply> search(Call call) {
    SearchBody body = JsonInput.read(call.body().bytes(), SearchBody::new);
    SearchResponseJson json = body.responseJson();
    return service
        .search(call.tenant(body.tenant()), call.caller().readingAs(body.user()), body.request())
        .thenApply(response -> Reply.ok(json.write(response)));
  }
}
