package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.Progress;
import dev.gannet.inference.hub.ModelHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Invariant 8: one model for each index. */
class GenerationsTest {
  private final Node node = TestCluster.shared().node();

  @Test
  void vectorsAreRefusedUntilTheEmbeddingIsSet() {
    Client admin = node.textTenant();
    admin.put(record("a", "Some text."));
    assertThat(
            admin
                .post(List.of(record("b", "word", Client.randomVector(new Random(1), 384))))
                .at("/0/error/message")
                .asString())
        .contains("`embedding` is set");
  }

  @Test
  void theEmbeddingOfATenantWithDocumentsCannotChangeAndVersionsOnlyRise() {
    Client admin = node.vectorTenant(2);
    String path = "/v1/tenants/" + admin.tenant();
    admin.put(record("a", "word", new float[] {1, 0}));
    admin
        .call("PUT", path, "{'embedding':{'model':null,'dimensions':3}}")
        .error(409, "MODEL_MISMATCH");
    admin.call("PUT", path, "{'embedding':{'model':'default'}}").error(409, "MODEL_MISMATCH");
    long version = admin.version();
    admin.call("DELETE", path, null).ok();
    admin.call("PUT", path, "{'embedding':{'model':null,'dimensions':3}}").ok();
    assertThat(admin.version()).isGreaterThan(version);
    assertThat(admin.ids("{'vector':[1,0,0]}")).isEmpty();
    assertThat(admin.call("POST", "/v1/search", "{'vector':[1,0]}").error(400, "INVALID_REQUEST"))
        .contains("has 2 dimensions", "has 3");
  }

  @Test
  void aModelIsKnownByItsFilesAndNotItsName(@TempDir Path copy) throws IOException {
    Client admin = node.textTenant();
    admin.put(record("a", "Some text."));
    List<String> files = List.of("config.json", "tokenizer.json", "model.safetensors");
    Path original =
        new ModelHub(node.gannet.settings().hub())
            .locate(Settings.DEFAULT_MODEL, files, List.of(), Progress.NONE);
    for (String file : files) {
      Files.copy(original.resolve(file), copy.resolve(file));
    }
    try (Node renamed =
        TestCluster.shared().start(Map.of("GANNET_EMBEDDING_MODEL", copy.toString()))) {
      assertThat(admin.on(renamed).ids("{'query':'text'}")).containsExactly("a");
    }
    Files.writeString(copy.resolve("tokenizer.json"), "\n", StandardOpenOption.APPEND);
    try (Node altered =
        TestCluster.shared().start(Map.of("GANNET_EMBEDDING_MODEL", copy.toString()))) {
      assertThat(
              admin
                  .on(altered)
                  .call("POST", "/v1/search", "{'query':'text'}")
                  .error(409, "MODEL_MISMATCH"))
          .contains(Settings.DEFAULT_MODEL);
      admin
          .on(altered)
          .call("POST", "/v1/documents", Map.of("documents", List.of(record("b", "More text."))))
          .error(409, "MODEL_MISMATCH");
    }
  }
}
