package dev.gannet.inference.hub;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where models come from and are kept, from the variables that Hugging Face's own clients read. */
public record HubSettings(
    URI endpoint, Path cache, @Nullable String token, boolean offline, @Nullable URI proxy) {

  public static HubSettings from(Map<String, String> environment, Path userCache) {
    Function<String, Optional<String>> variable =
        name -> Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    Path home = variable.apply("HF_HOME").map(Path::of).orElse(userCache.resolve("huggingface"));
    Optional<String> mirror = variable.apply("HF_ENDPOINT");
    return new HubSettings(
        url("HF_ENDPOINT", mirror.orElse("https://huggingface.co").replaceAll("/*$", "") + "/"),
        variable.apply("HF_HUB_CACHE").map(Path::of).orElse(home.resolve("hub")),
        variable.apply("HF_TOKEN").map(String::strip).orElse(null),
        variable.apply("HF_HUB_OFFLINE").orElse("").matches("(?i)1|true|yes|on"),
        // A mirror is usually inside the network that the proxy leads out of.
        variable
            .apply("HTTPS_PROXY")
            .or(() -> variable.apply("https_proxy"))
            .filter(_ -> mirror.isEmpty())
            .map(proxy -> url("HTTPS_PROXY", proxy.contains("://") ? proxy : "http://" + proxy))
            .orElse(null));
  }

  private static URI url(String variable, String value) {
    if (!value.matches("https?://[\\w.:@%\\[\\]-]+(/[\\w./~-]*)?")) {
      throw new GannetException(
          ErrorCode.INVALID_SETTING, variable + " must be an http or https URL.");
    }
    return URI.create(value);
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "HubSettings[" + endpoint + ", " + cache + "]";
  }
}
