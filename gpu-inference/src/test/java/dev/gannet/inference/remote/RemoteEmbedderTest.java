package dev.gannet.inference.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.Progress;
import dev.gannet.core.model.Embedder;
import dev.gannet.inference.Inference;
import dev.gannet.inference.InferenceSettings;
import dev.gannet.inference.batch.RetryInHalves;
import dev.gannet.inference.device.Placement;
import dev.gannet.inference.hub.HubSettings;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteEmbedderTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final FakeProvider first = new FakeProvider();
  private final FakeProvider second = new FakeProvider();
  private final List<Duration> sleeps = new ArrayList<>();
  private final ObjectsInMemory store = new ObjectsInMemory();
  private boolean learns = true;
  private Instant now = Instant.EPOCH;

  @TempDir Path folder;

  @AfterEach
  void stop() {
    first.close();
    second.close();
  }

  private RemoteSettings settings(String key, FakeProvider... providers) {
    return new RemoteSettings(
        "e5-base",
        Stream.of(providers).map(provider -> provider.address(key)).toList(),
        64,
        null,
        new RemoteSettings.Memory(() -> store, learns));
  }

  private Failover failover(String key, FakeProvider... providers) {
    RemoteSettings settings = settings(key, providers);
    return new Failover(
        settings.providers().stream()
            .map(address -> new Provider(HttpClient.newHttpClient(), address, settings.model()))
            .toList(),
        new Fingerprint(settings),
        () -> now,
        time -> {
          sleeps.add(time);
          now = now.plus(time);
        });
  }

  private Failover working(FakeProvider... providers) {
    Failover failover = failover(FakeProvider.KEY, providers);
    failover.embed(List.of("first"), now.plus(PATIENCE));
    return failover;
  }

  @Test
  void textsGetTheirOwnVectorsBehindThePrefixAndWithinTheLimit() {
    try (Inference inference =
        new Inference(
            new InferenceSettings(
                HubSettings.from(Map.of(), folder),
                InferenceSettings.Library.ONNX,
                Placement.Device.AUTO,
                true,
                0,
                0,
                null,
                null))) {
      Embedder embedder = inference.embedder(settings(FakeProvider.KEY, first), Progress.NONE);
      List<String> texts = IntStream.range(0, 100).mapToObj(i -> "text " + i).toList();
      assertThat(embedder.embed("t", texts, Embedder.Use.PASSAGE, false).join().vectors())
          .containsExactlyElementsOf(
              texts.stream().map(text -> first.vector("passage: " + text)).toList());
      assertThat(embedder.embedQuery("t", "sea ".repeat(1000)).join())
          .isEqualTo(first.vector("query: " + "sea ".repeat(57)));
    }
  }

  @Test
  void aRateLimitIsWaitedOutWithGrowingJitteredPauses() {
    Failover failover = working(first);
    first.faults.addAll(List.of(429, 429, 429, 429));
    assertThat(failover.embed(List.of("a"), now.plus(PATIENCE))[0]).isEqualTo(first.vector("a"));
    assertThat(sleeps).hasSize(4);
    for (int retry = 0; retry < 4; retry++) {
      assertThat(sleeps.get(retry).toMillis() - 2000).isBetween(125L << retry, 250L << retry);
    }
  }

  @Test
  void theSecondProviderStandsInAtOnceAndOnlyUntilTheFirstIsBack() {
    Failover failover = working(first, second);
    first.faults.add(503);
    assertThat(failover.embed(List.of("a"), now.plus(PATIENCE))[0]).isEqualTo(first.vector("a"));
    assertThat(sleeps).isEmpty();
    now = now.plusSeconds(1);
    failover.embed(List.of("b"), now.plus(PATIENCE));
    assertThat(second.received).containsExactly(Fingerprint.TEXT, "a");
  }

  @Test
  void aProviderOfAnotherModelIsNeverUsed() {
    Failover failover = working(first, second);
    second.model = 2;
    first.close();
    assertThatThrownBy(() -> failover.embed(List.of("a"), now.plus(PATIENCE)))
        .hasMessageContainingAll("is unreachable", "serves another model");
    assertThat(second.received).containsOnly(Fingerprint.TEXT);
  }

  @Test
  void theModelIsRememberedOverARestartAndNeverLearntFromTheStandIn() {
    first.faults.addAll(Collections.nCopies(100, 500));
    assertThatThrownBy(() -> working(first, second)).hasMessageContaining("cannot be compared");
    first.faults.clear();
    working(first);
    first.model = 2;
    working(first, second);
    assertThat(second.received).containsExactly(Fingerprint.TEXT, "first");
  }

  @Test
  void anOnlookerChecksAKnownModelAndRecordsNone() {
    learns = false;
    working(first);
    assertThat(store.objects).isEmpty();
    learns = true;
    working(first);
    assertThat(store.objects).containsOnlyKeys("model-09aeb7f856602912.json");
    learns = false;
    first.model = 2;
    assertThatThrownBy(() -> working(first)).hasMessageContaining("serves another model");
  }

  @Test
  void aStandInIsCheckedWhileTheStoreIsOut() {
    Failover failover = working(first, second);
    store.out = true;
    first.faults.add(503);
    assertThat(failover.embed(List.of("a"), now.plus(PATIENCE))[0]).isEqualTo(first.vector("a"));
  }

  @Test
  void aWrongKeyFailsAtOnceAndIsNotQuoted() {
    assertThatThrownBy(() -> failover("wrong-key", first).embed(List.of("a"), now.plus(PATIENCE)))
        .hasMessageContaining("answered 401")
        .hasMessageNotContaining("wrong-key");
    assertThat(sleeps).isEmpty();
  }

  @Test
  void aRefusedTextIsNoOutage() {
    Failover failover = working(first, second);
    assertThatThrownBy(() -> failover.embed(List.of("a", ""), now.plus(PATIENCE)))
        .isInstanceOf(RetryInHalves.class);
    assertThat(second.received).isEmpty();
  }

  @Test
  void aTextThatBreaksTheProviderFailsWithoutRestingIt() {
    Failover failover = working(first);
    assertThatThrownBy(() -> failover.embed(List.of("a", FakeProvider.POISON), now.plus(PATIENCE)))
        .isInstanceOf(RetryInHalves.class)
        .hasMessageContaining("answered 500 to it");
    assertThat(failover.embed(List.of("a"), now.plus(PATIENCE))[0]).isEqualTo(first.vector("a"));
    assertThat(sleeps).isEmpty();
  }

  @Test
  void aStandInThatRefusesEverythingIsNotBlamedOnTheText() {
    Failover failover = working(first, second);
    first.faults.add(503);
    second.faults.add(400);
    assertThat(failover.embed(List.of("a"), now.plus(PATIENCE))[0]).isEqualTo(first.vector("a"));
  }
}
