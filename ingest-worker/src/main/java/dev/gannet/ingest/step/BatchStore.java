package dev.gannet.ingest.step;

import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * Keeps batches in the object store between stages, so that histories need only their numbers. A
 * batch has one name, which a repeated stage writes again. Every method blocks.
 */
public final class BatchStore {
  private static final String PREFIX = "batch-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "([0-9a-f-]{36})-\\d+");

  private final ObjectStore objects;

  public BatchStore(ObjectStore objects) {
    this.objects = objects;
  }

  public Optional<Batch> read(String run, int number) {
    try {
      return objects.read(name(run, number)).flatMap(BatchFormat::read);
    } catch (IOException e) {
      throw GannetException.storage("read a batch", e);
    }
  }

  public void write(String run, int number, Batch batch) {
    try {
      objects.write(name(run, number), BatchFormat.write(batch));
    } catch (IOException e) {
      throw GannetException.storage("write a batch", e);
    }
  }

  /** Never throws: clean-up removes what stays. */
  public void delete(String run, int number) {
    try {
      objects.delete(name(run, number));
    } catch (IOException | GannetException e) {
      LoggerFactory.getLogger(BatchStore.class).debug("A batch stays until the next clean-up", e);
    }
  }

  /** Deletes the batches of ended runs whose ids start so, and returns how many. */
  int deleteEnded(String runPrefix, Predicate<String> hasEnded) {
    try {
      List<String> ended = new ArrayList<>();
      objects.list(
          PREFIX + runPrefix,
          entry -> {
            Matcher name = NAME.matcher(entry.name());
            if (name.matches() && hasEnded.test(name.group(1))) {
              ended.add(entry.name());
            }
          });
      for (String name : ended) {
        objects.delete(name);
      }
      return ended.size();
    } catch (IOException e) {
      throw GannetException.storage("remove old batches", e);
    }
  }

  private static String name(String run, int number) {
    return PREFIX + run + "-" + number;
  }
}
