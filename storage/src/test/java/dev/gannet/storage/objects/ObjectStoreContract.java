package dev.gannet.storage.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.catalog.ObjectStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every object store does. Each test has an empty store, and two nodes that share it. */
abstract class ObjectStoreContract {
  @TempDir Path folder;
  TidyStore one;
  TidyStore other;

  abstract TidyStore open(String node);

  @BeforeEach
  void openBoth() {
    one = open("one");
    other = open("other");
  }

  @AfterEach
  void closeBoth() {
    one.close();
    other.close();
  }

  static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  static void put(ObjectStore store, String name, byte[] bytes) throws IOException {
    Files.write(store.draft(name), bytes);
    store.put(name);
  }

  static void age(Path file, Duration age) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }

  static List<String> names(ObjectStore store, String prefix) throws IOException {
    List<String> names = new ArrayList<>();
    store.list(prefix, entry -> names.add(entry.name()));
    return names;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, Transfers.PART_BYTES, 2 * Transfers.PART_BYTES + 1})
  void whatOneNodePutsEveryNodeFetches(int length) throws IOException {
    put(one, "a.seg", bytes(length));
    assertThat(Arrays.mismatch(Files.readAllBytes(one.fetch("a.seg")), bytes(length)))
        .isEqualTo(-1);
    assertThat(Arrays.mismatch(Files.readAllBytes(other.fetch("a.seg")), bytes(length)))
        .isEqualTo(-1);
    assertThat(one.draft("a.seg")).doesNotExist();
  }

  @Test
  void anUnusedStoreIsEmptyAndCreatesNothing() throws IOException {
    assertThat(other.read("a")).isEmpty();
    assertThat(names(other, "")).isEmpty();
    other.delete("a");
    other.tidy();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aDraftIsNoObjectAndGoesWithItsName() throws IOException {
    Path draft = Files.createDirectory(one.draft("a"));
    Files.write(draft.resolve("part"), bytes(9));
    assertThat(one.read("a")).isEmpty();
    assertThat(names(one, "")).isEmpty();
    one.delete("a");
    assertThat(draft).doesNotExist();
  }

  @Test
  void aMappingOutlivesItsObject() throws IOException {
    put(one, "a", bytes(99));
    Path file = one.fetch("a");
    ByteBuffer mapped;
    try (FileChannel channel = FileChannel.open(file)) {
      mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, 99);
    }
    one.delete("a");
    assertThat(file).doesNotExist();
    assertThatThrownBy(() -> other.fetch("a")).isInstanceOf(NoSuchFileException.class);
    assertThat(mapped).isEqualTo(ByteBuffer.wrap(bytes(99)));
  }

  @Test
  void evictionKeepsTheOriginal() throws IOException {
    put(one, "a", bytes(9));
    one.evict("a");
    assertThat(one.fetch("a")).hasBinaryContent(bytes(9));
  }

  @Test
  void aReadSeesTheLatestWriteAndNoCopy() throws IOException {
    String name = "a b+c%2F&";
    put(one, "a", bytes(1));
    other.write("a", bytes(2));
    other.write(name, bytes(0));
    assertThat(one.read("a")).contains(bytes(2));
    assertThat(one.read(name)).contains(bytes(0));
    assertThat(names(one, "a ")).containsExactly(name);
  }

  @Test
  void writesAtOnceLeaveOneOfThemWhole() throws Exception {
    List<Callable<byte[]>> writes = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      byte[] bytes = bytes(10_000 + i);
      ObjectStore store = i % 2 == 0 ? one : other;
      writes.add(
          () -> {
            store.write("a", bytes);
            return bytes;
          });
    }
    assertThat(atOnce(writes)).contains(one.read("a").orElseThrow());
  }

  static <T> List<T> atOnce(List<Callable<T>> tasks) throws Exception {
    List<T> results = new ArrayList<>();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (var task : threads.invokeAll(tasks)) {
        results.add(task.get());
      }
    }
    return results;
  }

  @Test
  void aListingKeepsToItsPrefixAndMayDeleteAsItGoes() throws IOException {
    Instant before = Instant.now().minusSeconds(2);
    for (String name : List.of("a-1", "a-2", "b-1")) {
      one.write(name, bytes(1));
    }
    other.list(
        "a-",
        entry -> {
          assertThat(entry.modifiedAt()).isAfter(before);
          assertThatCode(() -> other.delete(entry.name())).doesNotThrowAnyException();
        });
    assertThat(names(one, "")).containsExactly("b-1");
  }

  @Test
  void tidyingRemovesOnlyTheDraftsOfCrashes() throws IOException {
    put(one, "kept", bytes(1));
    Path kept = one.fetch("kept");
    Path abandoned = Files.write(one.draft("old"), bytes(1));
    Path current = Files.write(one.draft("new"), bytes(1));
    age(kept, Duration.ofDays(2));
    age(abandoned, Duration.ofDays(2));
    one.tidy();
    assertThat(abandoned).doesNotExist();
    assertThat(List.of(kept, current)).allMatch(Files::exists);
  }
}
