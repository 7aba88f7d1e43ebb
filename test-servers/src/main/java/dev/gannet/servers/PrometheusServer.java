package dev.gannet.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A real Prometheus on loopback with the project's alert rules. It scrapes and judges each second.
 */
public final class PrometheusServer implements AutoCloseable {
  /** The project's configuration, rules and dashboards. */
  public static final Path FILES =
      Path.of(System.getProperty("gannet.root", ""), "deploy/monitoring").toAbsolutePath();

  private final int port = ServerProcess.freePort();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ServerProcess process;

  /**
   * Returns once it has scraped each of these ports of 127.0.0.1, which takes some five seconds.
   */
  public PrometheusServer(Path folder, List<Integer> targets) {
    Path program = Programs.require("prometheus", "Debian's prometheus");
    Map<String, Object> job =
        Map.of(
            "job_name",
            "gannet",
            "static_configs",
            List.of(
                Map.of("targets", targets.stream().map(target -> "127.0.0.1:" + target).toList())));
    // JSON is YAML.
    JsonMapper.shared()
        .writeValue(
            folder.resolve("prometheus.yml"),
            Map.of(
                "global", Map.of("scrape_interval", "1s", "evaluation_interval", "1s"),
                "rule_files", List.of(FILES.resolve("alerts.yml").toString()),
                "scrape_configs", List.of(job)));
    process =
        new ServerProcess(
            new ProcessBuilder(
                program.toString(),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:" + port),
            folder,
            () -> hasScraped(folder.resolve("server.log"), targets.size()));
    process.start();
  }

  /** Until its log says so, whatever answers on the port may be another program. */
  private boolean hasScraped(Path log, int targets) {
    try {
      return Files.readString(log).contains("Server is ready")
          && query("up == 1").size() == targets;
    } catch (IOException | CompletionException | IllegalStateException _) {
      return false;
    }
  }

  /**
   * The value of each series that the expression has now, by its labels. Throws if it is invalid.
   */
  public Map<Map<String, String>, Double> query(String expression) {
    URI url =
        URI.create(
            "http://127.0.0.1:"
                + port
                + "/api/v1/query?query="
                + URLEncoder.encode(expression, UTF_8));
    HttpResponse<String> response =
        http.sendAsync(
                HttpRequest.newBuilder(url).timeout(Duration.ofMinutes(1)).build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    if (response.statusCode() != 200) {
      throw new IllegalStateException(expression + ": " + response.body());
    }
    Map<Map<String, String>, Double> values = new HashMap<>();
    for (JsonNode series : JsonMapper.shared().readTree(response.body()).at("/data/result")) {
      Map<String, String> labels = new HashMap<>();
      series.path("metric").forEachEntry((name, value) -> labels.put(name, value.asString()));
      values.put(
          labels, Double.valueOf(series.at("/value/1").asString().replace("Inf", "Infinity")));
    }
    return values;
  }

  /** The labels of each alert that fires now. Its name is {@code alertname}. */
  public Set<Map<String, String>> firing() {
    return query("ALERTS{alertstate='firing'}").keySet();
  }

  @Override
  public void close() {
    process.close();
    http.close();
  }
}
