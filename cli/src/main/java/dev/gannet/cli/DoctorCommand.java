package dev.gannet.cli;

import dev.gannet.cli.terminal.Terminal;
import dev.gannet.runtime.Doctor;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Check the JDK, devices, models and storage, and say how to fix each problem.")
final class DoctorCommand implements Callable<Integer> {
  @Mixin private CommonOptions common;

  private final Terminal terminal;
  private boolean failed;

  DoctorCommand(Invocation invocation) {
    this.terminal = invocation.terminal();
  }

  @Override
  public Integer call() {
    Doctor.examine(common.settings(), terminal, this::print);
    return failed ? 1 : 0;
  }

  private void print(Doctor.Finding finding) {
    failed |= finding.health() == Doctor.Health.FAIL;
    terminal.result(
        "%-4s  %-12s  %s"
            .formatted(
                finding.health().name().toLowerCase(Locale.ROOT),
                finding.part(),
                Terminal.printable(finding.detail())));
  }
}
