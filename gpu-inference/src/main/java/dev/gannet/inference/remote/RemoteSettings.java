package dev.gannet.inference.remote;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An embedding model behind OpenAI-compatible providers.
 *
 * @param providers the first, and any that stand in for it
 * @param tokenizer a Hugging Face name or folder, or null to estimate tokens
 * @param memory the folder that keeps what identifies the model
 */
public record RemoteSettings(
    String model, List<Address> providers, int maxTokens, @Nullable String tokenizer, Path memory) {
  /** {@code base} is the URL before {@code /embeddings}. */
  public record Address(URI base, @Nullable String key) {
    /** Leaves out what may be secret. */
    @Override
    public String toString() {
      return base.getHost() + (base.getPort() < 0 ? "" : ":" + base.getPort());
    }
  }
}
