package dev.gannet.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts nodes that have a scripted connector in each of several tenants, and closes them. */
final class Scripted implements AutoCloseable {
  private final Map<String, String> variables;
  private final Deque<Script> unused = new ArrayDeque<>();
  private final Deque<Node> nodes = new ArrayDeque<>();
  private final StringBuilder file = new StringBuilder("version: 1\nconnectors:\n");

  Scripted(Map<String, String> variables, int scripts) {
    this.variables = new HashMap<>(variables);
    for (int i = 0; i < scripts; i++) {
      unused.add(add(new Script(), ""));
    }
  }

  /** Nodes that are started afterwards have it, with these further fields. */
  Script add(Script script, String fields) {
    file.append(script.yaml(fields));
    return script;
  }

  Script next() {
    return unused.remove();
  }

  /** With Temporal, it polls these queues; null means none. */
  Node start(Map<String, String> more, List<String> queues) {
    try {
      Path connectors =
          Files.writeString(
              Files.createTempFile(
                  TestCluster.shared().objects().getParent(), "connectors", ".yaml"),
              file);
      Map<String, String> all = new HashMap<>(variables);
      all.put("GANNET_CONNECTOR_CONFIG_PATH", connectors.toString());
      all.putAll(more);
      Node node = TestCluster.shared().start(all);
      nodes.push(node);
      if (node.gannet.isDurable() && queues != null) {
        node.gannet.work(WorkerRole.of(node.gannet.settings(), queues)).join();
      }
      return node;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Node start() {
    return start(Map.of(), List.of());
  }

  void stop(Node node) {
    nodes.remove(node);
    node.close();
  }

  @Override
  public void close() {
    nodes.forEach(Node::close);
  }
}
