package dev.gannet.runtime;

import com.sun.management.OperatingSystemMXBean;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import dev.gannet.inference.hub.HubSettings;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** How one process is configured: variables, over a YAML file, over the defaults. */
public final class Settings {
  public static final String DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2";

  private final Path dataFolder;
  private final Map<String, String> environment;
  private final Map<Setting, String> values = new EnumMap<>(Setting.class);
  private final Duration maxStaleness;
  private final Optional<Integer> edgeMegabytes;
  private final ModelSettings models;

  public Settings(Path dataFolder, @Nullable Path configFile, Map<String, String> environment) {
    this.dataFolder = dataFolder.toAbsolutePath();
    this.environment = Map.copyOf(environment);
    if (configFile != null) {
      readFile(configFile);
    }
    for (Setting setting : Setting.values()) {
      variable(setting.variable()).ifPresent(value -> values.put(setting, value));
    }
    maxStaleness =
        Durations.parse(
            Setting.MAX_STALENESS.key(), values.getOrDefault(Setting.MAX_STALENESS, "0"));
    edgeMegabytes = number(Setting.EDGE_MEMORY_MB);
    if (values.getOrDefault(Setting.OBJECT_STORE, "").contains("://")) {
      throw invalid("`object_store` must be a folder; this release has no other kind.");
    }
    models = ModelSettings.from(this);
  }

  private void readFile(Path file) {
    Object yaml;
    try (InputStream in = Files.newInputStream(file)) {
      yaml = new Load(LoadSettings.builder().build()).loadFromInputStream(in);
    } catch (IOException e) {
      throw invalid("Could not read the settings: " + GannetException.reason(e) + ".");
    } catch (MarkedYamlEngineException e) {
      // Its own message quotes the line, which may hold a password.
      throw invalid(
          file
              + " is not valid YAML"
              + e.getProblemMark().map(mark -> " at line " + (mark.getLine() + 1)).orElse("")
              + ": "
              + e.getProblem()
              + ".");
    } catch (YamlEngineException _) {
      throw invalid(file + " is not YAML in UTF-8 or UTF-16.");
    }
    if (yaml instanceof Map<?, ?> entries) {
      entries.forEach((key, value) -> put(file, String.valueOf(key), value));
    } else if (yaml != null) {
      throw invalid(file + " must hold `key: value` lines.");
    }
  }

  private void put(Path file, String key, @Nullable Object value) {
    Map<String, Setting> byKey =
        Stream.of(Setting.values()).collect(Collectors.toMap(Setting::key, setting -> setting));
    Setting setting = byKey.get(key);
    if (setting == null) {
      throw invalid(
          "Unknown setting `"
              + key
              + "` in "
              + file
              + "."
              + Spelling.suggestion(key, byKey.keySet()));
    }
    if (value instanceof Map<?, ?> || value instanceof List<?>) {
      throw invalid("`" + key + "` in " + file + " must be a single value.");
    }
    if (value != null) {
      values.put(setting, value.toString());
    }
  }

  static GannetException invalid(String message) {
    return new GannetException(ErrorCode.INVALID_SETTING, message);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  /** The setting's value, if the user gave one. */
  public Optional<String> given(Setting setting) {
    return Optional.ofNullable(values.get(setting));
  }

  public Path dataFolder() {
    return dataFolder;
  }

  public Duration maxStaleness() {
    return maxStaleness;
  }

  /** The bytes that may go to the edge layout: by default an eighth of the machine's memory. */
  public long edgeMemory() {
    return edgeMegabytes
        .map(megabytes -> (long) megabytes << 20)
        .orElseGet(() -> Machine.MEMORY / 8);
  }

  /** Empty if it is {@code none}, for tenants that all bring their own vectors. */
  public Optional<String> embeddingModel() {
    return model(Setting.EMBEDDING_MODEL, DEFAULT_MODEL);
  }

  public ModelSettings models() {
    return models;
  }

  Path objectFolder() {
    return given(Setting.OBJECT_STORE).map(Path::of).orElseGet(new DataFolder(dataFolder)::objects);
  }

  Optional<String> model(Setting setting, String otherwise) {
    return Optional.of(given(setting).orElse(otherwise)).filter(model -> !model.equals("none"));
  }

  Optional<Integer> number(Setting setting) {
    if (!given(setting).orElse("0").matches("\\d{1,9}")) {
      throw invalid("`" + setting.key() + "` must be a whole number.");
    }
    return given(setting).map(Integer::valueOf);
  }

  <E extends Enum<E>> E choice(Setting setting, E otherwise) {
    String value = given(setting).orElse(otherwise.name()).strip();
    List<E> choices = List.of(otherwise.getDeclaringClass().getEnumConstants());
    return choices.stream()
        .filter(choice -> choice.name().equalsIgnoreCase(value))
        .findFirst()
        .orElseThrow(
            () ->
                invalid(
                    "`"
                        + setting.key()
                        + "` must be one of "
                        + choices.toString().toLowerCase(Locale.ROOT)
                        + "."));
  }

  /** Where Gannet keeps what it can fetch or unpack again. */
  public Path cacheFolder() {
    return userCache().resolve("gannet");
  }

  public HubSettings hub() {
    return HubSettings.from(environment, userCache());
  }

  private Path userCache() {
    return variable("XDG_CACHE_HOME")
        .map(Path::of)
        .orElseGet(
            () -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".cache"))
        .toAbsolutePath();
  }

  /** Asked on first use, because loading the management classes would slow every start. */
  private static final class Machine {
    static final long MEMORY =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }
}
