package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.storage.objects.S3Settings;
import java.io.IOException;
import java.net.URI;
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
  void aFileMayHoldAnyValue() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), " a\nb \r\n");
    Settings settings =
        read(
            "query_prefix_file: " + secret + "\ntemporal_api_key: overridden",
            Map.of("GANNET_TEMPORAL_API_KEY_FILE", secret.toString()));
    assertThat(settings.given(Setting.QUERY_PREFIX)).contains(" a\nb ");
    assertThat(settings.given(Setting.TEMPORAL_API_KEY)).contains(" a\nb ");
  }

  @Test
  void aValueAndItsFileTogetherAreRefused() {
    assertThatThrownBy(() -> read("database_url: hunter2\ndatabase_url_file: x", Map.of()))
        .hasMessage("Give `database_url` or `database_url_file`, not both.");
    assertThatThrownBy(() -> read("", Map.of("GANNET_DEVICE", "cpu", "GANNET_DEVICE_FILE", "x")))
        .hasMessage("Give `GANNET_DEVICE` or `GANNET_DEVICE_FILE`, not both.");
  }

  @Test
  void aSecretThatDidNotArriveIsAnError() throws IOException {
    Path empty = Files.writeString(folder.resolve("empty"), "\n");
    assertThatThrownBy(() -> read("database_url_file: " + empty, Map.of()))
        .hasMessageContaining("is empty");
    assertThatThrownBy(() -> read("database_url_file: hunter2", Map.of()))
        .hasMessageContainingAll("`database_url_file`", "does not exist")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aBucketIsReadWithTheVariablesOfTheSdk() throws IOException {
    Settings settings =
        read(
            "object_store: s3://bucket/a/b/\ns3_path_style: false",
            Map.of(
                "AWS_ENDPOINT_URL",
                "http://general",
                "AWS_ENDPOINT_URL_S3",
                "http://own",
                "AWS_DEFAULT_REGION",
                "eu"));
    assertThat(settings.s3())
        .contains(
            new S3Settings("bucket", "a/b/", URI.create("http://own"), "eu", null, false, null));
  }

  @Test
  void aBadBucketIsRefusedAndNotQuoted() {
    assertThatThrownBy(() -> read("object_store: s3://id:hunter2@bucket", Map.of()))
        .hasMessageContaining("s3://bucket/prefix")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(
            () -> read("object_store: s3://bucket", Map.of("AWS_SECRET_ACCESS_KEY", "x")))
        .hasMessageContaining("AWS_ACCESS_KEY_ID");
    assertThatThrownBy(() -> read("s3_kms_key: alias/key", Map.of()))
        .hasMessageContaining("encrypts nothing");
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
