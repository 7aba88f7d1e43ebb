package dev.gannet.inference.remote;

import dev.gannet.core.catalog.ObjectStore;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An embedding model behind OpenAI-compatible providers.
 *
 * @param providers the first, and any that stand in for it
 * @param tokenizer a Hugging Face name or folder, or null to estimate tokens
 */
public record RemoteSettings(
    String model,
    List<Address> providers,
    int maxTokens,
    @Nullable String tokenizer,
    Memory memory) {
  /** {@code base} is the URL before {@code /embeddings}. */
  public record Address(URI base, @Nullable String key) {
    /** Leaves out what may be secret. */
    @Override
    public String toString() {
      return base.getHost() + (base.getPort() < 0 ? "" : ":" + base.getPort());
    }
  }

  /** The store that has what identifies the model, and whether a new model is written to it. */
  public record Memory(Supplier<ObjectStore> store, boolean learns) {}

  /** Another model of the same providers. */
  public RemoteSettings withModel(String name) {
    return new RemoteSettings(name, providers, maxTokens, tokenizer, memory);
  }

  /** The same, for a node: it checks the model against {@code objects}, and records a new one. */
  public RemoteSettings keptIn(ObjectStore objects) {
    return new RemoteSettings(
        model, providers, maxTokens, tokenizer, new Memory(() -> objects, true));
  }
}
