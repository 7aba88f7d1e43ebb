package dev.gannet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class TokenIT {
  @Test
  void tokensAreRevokedWithOrWithoutAServerRunning(@TempDir Path folder) throws Exception {
    try (Shell shell = new Shell(folder)) {
      shell.environment.put("GANNET_EMBEDDING_MODEL", "none");
      String leaked = shell.run("token").ok().strip();
      String anns = shell.run("token", "--subject", "ann").ok();
      assertThat(folder.resolve(".gannet/postgres")).doesNotExist();
      assertThat(shell.run("token", "--revoke").complaint()).contains("--subject");
      assertThat(shell.run("token", "--revoke", leaked, "--group", "hr").complaint())
          .contains("--group");

      assertThat(shell.run("token", "--revoke", leaked).ok()).doesNotContain(leaked);
      String url = shell.start("serve", "--port", "0").url() + "/v1/search";
      String search = "{'query':'word','mode':'keyword'}";
      assertThat(Shell.post(url, leaked, search).body()).contains("revoked");
      assertThat(Shell.post(url, anns, search).statusCode()).isEqualTo(200);

      shell.run("token", "--revoke", "--subject", "ann").ok();
      while (Shell.post(url, anns, search).statusCode() == 200) {
        Thread.sleep(50);
      }
      assertThat(Shell.post(url, anns, search).body()).contains("revoked");
    }
  }
}
