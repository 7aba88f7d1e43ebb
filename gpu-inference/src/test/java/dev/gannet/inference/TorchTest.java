package dev.gannet.inference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.Progress;
import dev.gannet.core.model.Embedder;
import dev.gannet.inference.device.Target;
import dev.gannet.inference.hub.ModelHub;
import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import dev.gannet.inference.model.ModelTokenizer;
import dev.gannet.inference.torch.TorchBackend;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import tools.jackson.databind.JsonNode;

@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class TorchTest extends BackendContract {
  TorchTest() {
    super(InferenceSettings.Library.PYTORCH, false);
  }

  /** Only a GPU is given such batches. */
  @Test
  void paddingIsMaskedInABatchOfUnequalLengths() throws IOException {
    ModelCard card =
        ModelCard.find(
            References.EMBEDDER,
            ModelCard.Task.EMBED,
            new ModelHub(References.hub()),
            Progress.NONE);
    ModelTokenizer tokenizer = new ModelTokenizer(card.tokenizer(), false);
    List<JsonNode> rows = References.of(References.EMBEDDER);
    try (Encoder encoder = new TorchBackend().load(card, new Target(Target.CPU, false, 0))) {
      float[][] vectors =
          encoder.encode(
              rows.stream()
                  .map(row -> tokenizer.single(tokenizer.ids(row.path("text").asString(), 254)))
                  .toList());
      for (int i = 0; i < vectors.length; i++) {
        assertThat(Embedder.cosine(vectors[i], References.vector(rows.get(i))))
            .isGreaterThan(0.99999);
      }
    }
  }
}
