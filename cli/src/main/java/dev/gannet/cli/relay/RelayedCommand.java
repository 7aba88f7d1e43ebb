package dev.gannet.cli.relay;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A command line, for the owner of the data folder to run.
 *
 * @param model the embedding model that the sender asked for, or empty
 */
public record RelayedCommand(Path workingFolder, String model, List<String> arguments) {

  void writeTo(DataOutputStream out) throws IOException {
    Frame.writeText(out, workingFolder.toString());
    Frame.writeText(out, model);
    out.writeInt(arguments.size());
    for (String argument : arguments) {
      Frame.writeText(out, argument);
    }
    out.flush();
  }

  static RelayedCommand readFrom(DataInputStream in) throws IOException {
    Path workingFolder = Path.of(Frame.readText(in));
    String model = Frame.readText(in);
    List<String> arguments = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      arguments.add(Frame.readText(in));
    }
    return new RelayedCommand(workingFolder, model, arguments);
  }
}
