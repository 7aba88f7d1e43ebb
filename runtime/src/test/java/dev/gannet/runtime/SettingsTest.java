package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @TempDir Path folder;

  private Settings read(String yaml, Map<String, String> environment) throws IOException {
    return new Settings(
        folder, Files.writeString(folder.resolve("gannet.yaml"), yaml), environment);
  }

  @Test
  void aVariableOverridesTheFile() throws IOException {
    Settings settings =
        read(
            "\ufeffmax_staleness: 2m\r\nembedding_model: a/b\r\n",
            Map.of("GANNET_EMBEDDING_MODEL", "c/d"));
    assertThat(settings.maxStaleness()).hasMinutes(2);
    assertThat(settings.embeddingModel()).contains("c/d");
  }

  @Test
  void anUnknownKeyNamesTheNearest() {
    assertThatThrownBy(() -> read("databse_url: x", Map.of()))
        .hasMessageContainingAll("`databse_url`", "`database_url`");
  }

  @Test
  void aSyntaxErrorDoesNotQuoteAPassword() {
    assertThatThrownBy(() -> read("database_url: \"postgresql://u:hunter2@host", Map.of()))
        .hasMessageContaining("line 1")
        .hasMessageNotContaining("hunter2");
  }
}
