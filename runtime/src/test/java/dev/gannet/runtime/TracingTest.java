package dev.gannet.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import dev.gannet.core.json.Json;
import dev.gannet.core.telemetry.Span;
import dev.gannet.servers.OtlpReceiver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;
import tools.jackson.databind.JsonNode;

class TracingTest {
  private static final String SECRET = "puffins";
  private static final String SEARCH = "1".repeat(32);
  private static final String INGESTION = "2".repeat(32);
  private static final String ERROR = "3".repeat(32);

  private final List<byte[]> exports = new CopyOnWriteArrayList<>();

  /** Read by the field numbers of OTLP's {@code trace.proto}. */
  private record Exported(String trace, String id, String parent, String name) {
    static Stream<Exported> all(byte[] export) {
      return field(ByteString.copyFrom(export), 1)
          .flatMap(resource -> field(resource, 2))
          .flatMap(scope -> field(scope, 2))
          .map(
              span ->
                  new Exported(
                      hex(span, 1),
                      hex(span, 2),
                      hex(span, 4),
                      field(span, 5).findAny().orElseThrow().toStringUtf8()));
    }

    static String hex(ByteString message, int number) {
      return HexFormat.of()
          .formatHex(field(message, number).findAny().orElse(ByteString.EMPTY).toByteArray());
    }

    static Stream<ByteString> field(ByteString message, int number) {
      try {
        return UnknownFieldSet.parseFrom(message)
            .getField(number)
            .getLengthDelimitedList()
            .stream();
      } catch (InvalidProtocolBufferException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private List<Exported> spans() {
    return exports.stream().flatMap(Exported::all).toList();
  }

  /** Each span of the trace as {@code parent > name}. */
  private Set<String> tree(String trace) {
    List<Exported> spans = spans().stream().filter(span -> span.trace().equals(trace)).toList();
    Map<String, String> names =
        spans.stream().collect(Collectors.toMap(Exported::id, Exported::name));
    return spans.stream()
        .map(span -> names.getOrDefault(span.parent(), "caller") + " > " + span.name())
        .collect(Collectors.toSet());
  }

  private static String[] sampled(String trace) {
    return new String[] {"traceparent", "00-" + trace + "-" + "a".repeat(16) + "-01"};
  }

  private static String traceId(Client.Answer error) {
    return error.json().at("/error/trace_id").asString();
  }

  @Test
  void aCallersTraceGoesOnThroughSearchesAndActivitiesAndHoldsNoText() throws IOException {
    try (OtlpReceiver receiver = new OtlpReceiver(exports::add);
        Scripted scripted = new Scripted(TestTemporal.variables(), 1)) {
      Script source = scripted.next();
      source.texts.put("src/" + SECRET + ".txt", SECRET + " nest in burrows");
      Runs runs =
          Runs.admin(
              scripted.start(
                  Map.of("GANNET_OTLP_ENDPOINT", receiver.endpoint(), "GANNET_TRACE_RATIO", "0"),
                  List.of()),
              source);
      Client admin = runs.client();

      runs.await(
          Runs.accepted(
              admin.call("POST", "/v1/ingestions", "{'connection_id':'src'}", sampled(INGESTION))));
      admin.call("POST", "/v1/search", Map.of("query", SECRET), sampled(SEARCH)).ok();
      assertThat(traceId(admin.call("GET", "/v1/documents/" + SECRET, null, sampled(ERROR))))
          .isEqualTo(ERROR);
      admin.find(SECRET);
    }

    assertThat(tree(SEARCH))
        .containsExactlyInAnyOrder(
            "caller > POST /v1/search",
            "POST /v1/search > search",
            "search > version check",
            "search > embed query",
            "embed query > inference",
            "search > retrieve");
    assertThat(tree(INGESTION))
        .containsExactlyInAnyOrder(
            "caller > POST /v1/ingestions",
            "POST /v1/ingestions > record run",
            "record run > discover",
            "record run > fetch",
            "record run > parse",
            "record run > embed",
            "record run > publish",
            "record run > conclude");
    assertThat(spans()).extracting(Exported::trace).containsOnly(SEARCH, INGESTION, ERROR);
    assertThat(exports).noneMatch(export -> new String(export, UTF_8).contains(SECRET));
  }

  @Test
  void anErrorNamesTheTraceThatTheServerBegan() throws IOException {
    String trace;
    try (OtlpReceiver receiver = new OtlpReceiver(exports::add);
        Node node =
            TestCluster.shared()
                .start(
                    Map.of(
                        "GANNET_OTLP_ENDPOINT",
                        receiver.endpoint() + "/v1/traces",
                        "GANNET_TRACE_RATIO",
                        "1"))) {
      trace =
          traceId(
              new Client(node, "a", null)
                  .call("GET", "/v1/documents", null, "traceparent", "nonsense"));
    }
    assertThat(tree(trace)).containsExactly("caller > GET /v1/documents");
  }

  @Test
  void withoutAnEndpointAnErrorStillNamesItsTrace() {
    Client client = TestCluster.shared().node().textTenant();
    assertThat(traceId(client.call("GET", "/nowhere", null, sampled(ERROR)))).isEqualTo(ERROR);
    assertThat(traceId(client.get("/nowhere"))).matches("\\p{XDigit}{32}").isNotEqualTo(ERROR);
  }

  @Test
  void aJsonLogLineIsOneLineAndNamesItsTrace() {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    Logger logger = new LogLines().getLoggerFactory().getLogger("test");
    PrintStream before = System.err;
    System.setErr(new PrintStream(written, true, UTF_8));
    LogFormat.JSON.use();
    try {
      Span.resume(sampled(ERROR)[1], "work")
          .run(() -> logger.error("No {}", "a\nb", new IOException("why")));
    } finally {
      LogFormat.TEXT.use();
      System.setErr(before);
    }
    JsonNode line =
        Json.MAPPER.readTree(
            written
                .toString(UTF_8)
                .lines()
                .filter(each -> each.startsWith("{"))
                .findAny()
                .orElseThrow());
    assertThat(line.path("message").asString()).isEqualTo("No a\nb");
    assertThat(line.path("trace_id").asString()).isEqualTo(ERROR);
    assertThat(line.path("exception").asString()).contains("IOException: why");
  }

  @ParameterizedTest
  @CsvSource({
    "TRACE_RATIO,1.5",
    "TRACE_RATIO,NaN",
    "LOG_FORMAT,xml",
    "OTLP_ENDPOINT,127.0.0.1:1",
    "OTLP_ENDPOINT,http://me:hidden@127.0.0.1:1"
  })
  void aBadSettingIsNamed(Setting setting, String value) {
    Settings settings = new Settings(Path.of(""), null, Map.of(setting.variable(), value));
    assertThatThrownBy(() -> new Tracing(settings))
        .hasMessageContaining(setting.key())
        .hasMessageNotContaining("hidden");
  }
}
