package dev.gannet.storage.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.error.GannetException;
import dev.gannet.servers.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a real SeaweedFS. */
class S3ObjectStoreTest extends ObjectStoreContract {
  private static final int CACHE_BYTES = 250;

  private static S3Server server;
  private final String url = "s3://" + S3Server.BUCKET + "/" + UUID.randomUUID();

  @BeforeAll
  static void start(@TempDir Path folder) {
    server = new S3Server(folder);
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Override
  TidyStore open(String node) {
    return open(node, url, Map.of());
  }

  private TidyStore open(String node, String store, Map<String, String> changes) {
    Map<String, String> variables = new HashMap<>(server.environment());
    variables.putAll(changes);
    return new S3ObjectStore(
        S3Settings.parse(
            store,
            name -> Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty()),
            null,
            null),
        folder.resolve(node),
        CACHE_BYTES);
  }

  private static AbstractThrowableAssert<?, ?> assertUnavailable(ThrowingCallable call) {
    return assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            GannetException.class, e -> assertThat(e.code().httpStatus()).isEqualTo(503));
  }

  @Test
  void theCopiesFetchedLongestAgoMakeRoom() throws IOException {
    put(one, "a", bytes(100));
    put(one, "b", bytes(100));
    Path a = one.fetch("a");
    Path b = one.fetch("b");
    age(a, Duration.ofHours(2));
    age(b, Duration.ofHours(1));
    one.fetch("a");
    put(one, "c", bytes(100));
    assertThat(a).exists();
    assertThat(b).doesNotExist();
    assertThat(one.fetch("b")).hasBinaryContent(bytes(100));
  }

  @Test
  void theCopyOfWhatAnotherNodeDeletedIsTidiedAway() throws IOException {
    put(one, "a", bytes(9));
    Path copy = one.fetch("a");
    other.delete("a");
    one.tidy();
    assertThat(copy).doesNotExist();
  }

  @Test
  void aStoreUnderThisOneIsNotListed() throws IOException {
    try (TidyStore inner = open("inner", url + "/inner/", Map.of())) {
      inner.write("a", bytes(1));
      assertThat(names(inner, "")).containsExactly("a");
      assertThat(names(one, "")).isEmpty();
    }
  }

  @Test
  void aMissingBucketIsNoMissingObjectAndCostsNoCopy() throws IOException {
    put(one, "a", bytes(9));
    try (TidyStore lost = open("one", "s3://absent", Map.of())) {
      assertUnavailable(() -> lost.read("a"))
          .hasMessageContainingAll("no such bucket", "GANNET_OBJECT_STORE");
      assertUnavailable(() -> lost.fetch("b"));
      assertUnavailable(lost::tidy);
      assertThat(lost.fetch("a")).exists();
    }
  }

  @Test
  void wrongKeysAreNamedAndNotQuoted() {
    try (TidyStore refused = open("one", url, Map.of("AWS_SECRET_ACCESS_KEY", "hunter2"))) {
      assertUnavailable(() -> refused.read("a"))
          .hasMessageContainingAll("refused the credentials", "AWS_SECRET_ACCESS_KEY")
          .hasMessageNotContaining("hunter2");
    }
  }
}
