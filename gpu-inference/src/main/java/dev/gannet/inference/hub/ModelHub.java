package dev.gannet.inference.hub;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.Progress;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a model's files, downloading them on first use. It keeps them in the layout of Hugging
 * Face's own cache, so either side's download serves both; a complete model needs no network.
 */
public final class ModelHub {
  private static final Pattern REPOSITORY = Pattern.compile("(\\w[\\w.-]*/)?\\w[\\w.-]*");

  private final HubSettings settings;

  public ModelHub(HubSettings settings) {
    this.settings = settings;
  }

  /** The folder that holds the model, which is a folder itself or the name of a repository. */
  public Path locate(
      String model, List<String> required, List<String> optional, Progress progress) {
    if (Files.isDirectory(Path.of(model))) {
      return Path.of(model);
    }
    if (!REPOSITORY.matcher(model).matches()) {
      throw unavailable(model, "it is neither a folder nor a Hugging Face name");
    }
    Repository repository = new Repository(model, required, optional);
    try {
      Optional<Path> cached = repository.cached();
      if (cached.isPresent()) {
        return cached.get();
      }
      if (settings.offline()) {
        throw unavailable(
            model,
            "it is not in " + settings.cache() + " and HF_HUB_OFFLINE forbids downloading it");
      }
      return repository.download(progress);
    } catch (IOException e) {
      throw unavailable(model, GannetException.reason(e));
    }
  }

  public static GannetException unavailable(String model, String reason) {
    return new GannetException(
        ErrorCode.MODEL_UNAVAILABLE,
        "Could not load the model `"
            + model
            + "`: "
            + reason
            + ". GANNET_EMBEDDING_MODEL and GANNET_RERANK_MODEL take a Hugging Face name or a"
            + " folder.");
  }

  private final class Repository {
    private final String name;
    private final List<String> required;
    private final List<String> optional;
    private final Path root;

    Repository(String name, List<String> required, List<String> optional) {
      this.name = name;
      this.required = required;
      this.optional = optional;
      this.root = settings.cache().resolve("models--" + name.replace("/", "--"));
    }

    Optional<Path> cached() throws IOException {
      Path main = root.resolve("refs/main");
      if (Files.notExists(main)) {
        return Optional.empty();
      }
      String commit = Files.readString(main).strip();
      Path snapshot = snapshot(commit);
      boolean complete =
          required.stream().allMatch(file -> Files.exists(snapshot.resolve(file)))
              && optional.stream()
                  .allMatch(
                      file ->
                          Files.exists(snapshot.resolve(file))
                              || Files.exists(absence(commit, file)));
      return complete ? Optional.of(snapshot) : Optional.empty();
    }

    Path download(Progress progress) throws IOException {
      Files.createDirectories(root.resolve("blobs"));
      try (FileChannel lock =
              FileChannel.open(
                  root.resolve("gannet.lock"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE);
          FileLock _ = lock.lock();
          HubClient client = new HubClient(settings)) {
        String commit =
            client
                .describe(name, "main", required.getFirst())
                .orElseThrow(() -> unavailable(name, "the hub has no such model"))
                .commit();
        for (String file : Stream.concat(optional.stream(), required.stream()).toList()) {
          Optional<HubClient.RemoteFile> remote = client.describe(name, commit, file);
          if (remote.isPresent()) {
            store(client, remote.get(), snapshot(commit).resolve(file), progress);
          } else if (required.contains(file)) {
            throw unavailable(name, "it has no " + file);
          } else {
            Files.writeString(withParents(absence(commit, file)), "");
          }
        }
        Files.writeString(withParents(root.resolve("refs/main")), commit);
        return snapshot(commit);
      }
    }

    private void store(HubClient client, HubClient.RemoteFile file, Path link, Progress progress)
        throws IOException {
      Path blob = root.resolve("blobs").resolve(file.checksum());
      if (Files.notExists(blob)) {
        Path partial = blob.resolveSibling(file.checksum() + ".incomplete");
        client.download(file, partial, file.size() < 1 << 20 ? Progress.NONE : progress);
        Files.move(partial, blob, StandardCopyOption.ATOMIC_MOVE);
      }
      if (!Files.exists(link)) {
        Files.deleteIfExists(withParents(link));
        Files.createSymbolicLink(link, requireNonNull(link.getParent()).relativize(blob));
      }
    }

    private Path snapshot(String commit) {
      return root.resolve("snapshots").resolve(commit);
    }

    private Path absence(String commit, String file) {
      return root.resolve(".no_exist").resolve(commit).resolve(file);
    }

    private static Path withParents(Path file) throws IOException {
      Files.createDirectories(requireNonNull(file.getParent()));
      return file;
    }
  }
}
