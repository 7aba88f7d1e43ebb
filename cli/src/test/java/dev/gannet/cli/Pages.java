package dev.gannet.cli;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbered HTML files of one passage each, padded with blanks so that every two make a batch. */
final class Pages {
  static final int PER_BATCH = 2;

  private static final String PADDING = " ".repeat((512 << 10) / PER_BATCH);
  private static final Pattern NUMBER = Pattern.compile("This is page (\\d+)");

  private Pages() {}

  static void write(Shell shell, String folder, int count) throws IOException {
    for (int page = 0; page < count; page++) {
      shell.write(
          folder + "/" + name(page),
          "<html><head><title>Title %d</title></head><body><p>%s</p>%s</body></html>"
              .formatted(page, text(page), PADDING));
    }
  }

  static String name(int page) {
    return "%03d.html".formatted(page);
  }

  static String text(int page) {
    return "This is page " + page + " about seabirds.";
  }

  /** The page that a passage is from, or -1. */
  static int numberIn(String passage) {
    Matcher number = NUMBER.matcher(passage);
    return number.find() ? Integer.parseInt(number.group(1)) : -1;
  }

  /** An entry of the connector file. */
  static String connector(String id, String tenant, String folder, String principal) {
    return "  - {id: %s, type: folder, tenant: %s, path: %s, acl: ['%s']}\n"
        .formatted(id, tenant, folder, principal);
  }

  static void configure(Shell shell, String... connectors) throws IOException {
    shell.environment.put(
        "GANNET_CONNECTOR_CONFIG_PATH",
        shell
            .write("connectors.yaml", "version: 1\nconnectors:\n" + String.join("", connectors))
            .toString());
  }
}
