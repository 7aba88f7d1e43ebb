package dev.gannet.cli;

import dev.gannet.cli.terminal.Terminal;
import dev.gannet.runtime.Gannet;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a command.
 *
 * @param host the engine of the data folder's owner, if another process relayed the command to it
 */
record Invocation(
    List<String> arguments, Path workingFolder, Terminal terminal, @Nullable Gannet host) {}
