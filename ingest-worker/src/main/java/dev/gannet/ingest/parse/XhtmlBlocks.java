package dev.gannet.ingest.parse;

import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.document.Block;
import dev.gannet.core.document.Content;
import dev.gannet.core.document.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/** Collects the XHTML that Tika makes of any format into headings, prose, code and tables. */
final class XhtmlBlocks extends DefaultHandler {
  private static final Set<String> NOT_TEXT =
      Set.of("head", "title", "script", "style", "template", "nav");
  private static final Set<String> NOT_TEXT_CLASSES =
      Set.of("navheader", "navfooter", "package-entry");
  private static final Set<String> BREAKS =
      Set.of(
          "address",
          "article",
          "aside",
          "blockquote",
          "caption",
          "dd",
          "details",
          "div",
          "dl",
          "figcaption",
          "figure",
          "footer",
          "form",
          "header",
          "hr",
          "li",
          "main",
          "ol",
          "option",
          "p",
          "section",
          "summary",
          "ul",
          "dt");
  private static final Set<String> LINE_BREAKS =
      Set.of("br", "td", "th", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6");
  private static final Pattern HEADING = Pattern.compile("h[1-6]");
  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

  private final boolean paged;
  private final List<Block> blocks = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder rows = new StringBuilder();
  private final List<String> cells = new ArrayList<>();
  private Block.Kind kind = Block.Kind.PROSE;
  private int level;
  private int page;
  private int depth;

  /** The depth of the heading, code or table being read; elements inside it start no block. */
  private int blockDepth;

  private int skippedDepth;
  private int tables;
  private long characters;

  /** {@code paged} says that the parser wraps each page in an element of its own. */
  XhtmlBlocks(boolean paged) {
    this.paged = paged;
  }

  static String collapse(CharSequence text) {
    return SPACES.matcher(text).replaceAll(" ").strip();
  }

  @Override
  public void startElement(String uri, String name, String qualifiedName, Attributes attributes) {
    depth++;
    String type = requireNonNullElse(attributes.getValue("class"), "");
    if (skippedDepth > 0) {
      return;
    }
    if (NOT_TEXT.contains(name)
        || NOT_TEXT_CLASSES.contains(type)
        || "navigation".equals(attributes.getValue("role"))) {
      skippedDepth = depth;
      return;
    }
    tables += name.equals("table") ? 1 : 0;
    if (kind != Block.Kind.PROSE) {
      separate(name);
    } else if (HEADING.matcher(name).matches()) {
      open(Block.Kind.HEADING, name.charAt(1) - '0');
    } else if (name.equals("pre") || name.equals("table")) {
      open(name.equals("pre") ? Block.Kind.CODE : Block.Kind.TABLE, 0);
    } else {
      separate(name);
    }
    if (paged && type.equals("page")) {
      page++;
    }
  }

  @Override
  public void endElement(String uri, String name, String qualifiedName) {
    if (skippedDepth > 0) {
      skippedDepth = skippedDepth == depth ? 0 : skippedDepth;
    } else if (depth == blockDepth) {
      endRow();
      open(Block.Kind.PROSE, 0);
      blockDepth = 0;
      tables = 0;
    } else if (kind == Block.Kind.TABLE
        && tables == 1
        && (name.equals("td") || name.equals("th"))) {
      cells.add(collapse(text));
      text.setLength(0);
    } else if (kind == Block.Kind.TABLE
        && tables == 1
        && (name.equals("tr") || name.equals("caption"))) {
      endRow();
    } else {
      tables -= name.equals("table") ? 1 : 0;
      separate(name);
    }
    depth--;
  }

  @Override
  public void characters(char[] chars, int start, int length) {
    if (skippedDepth == 0) {
      characters += length;
      // While parsing, so that a file that expands without end is stopped early.
      Content.checkLength(characters);
      text.append(chars, start, length);
    }
  }

  @Override
  public void ignorableWhitespace(char[] chars, int start, int length) {
    characters(chars, start, length);
  }

  Parsed finish(String title) {
    flush();
    return new Parsed(title, blocks, Metadata.EMPTY);
  }

  /** Keeps apart the text on either side of an element that is not inline. */
  private void separate(String name) {
    if (kind == Block.Kind.PROSE && BREAKS.contains(name)) {
      flush();
    } else if (BREAKS.contains(name) || LINE_BREAKS.contains(name)) {
      text.append(
          kind == Block.Kind.CODE && !text.isEmpty() && text.charAt(text.length() - 1) == '\n'
              ? ""
              : "\n");
    }
  }

  private void open(Block.Kind next, int nextLevel) {
    flush();
    kind = next;
    level = nextLevel;
    blockDepth = depth;
  }

  private void endRow() {
    if (kind != Block.Kind.TABLE) {
      return;
    }
    String loose = collapse(text);
    if (!loose.isEmpty()) {
      cells.add(loose);
    }
    if (cells.stream().anyMatch(cell -> !cell.isEmpty())) {
      rows.append(String.join(" | ", cells)).append('\n');
    }
    cells.clear();
    text.setLength(0);
  }

  private void flush() {
    String found =
        switch (kind) {
          case HEADING, PROSE -> collapse(text);
          case CODE -> text.toString().replace("\r\n", "\n").strip();
          case TABLE -> rows.toString().strip();
        };
    if (!found.isBlank()) {
      blocks.add(new Block(kind, found, level, page, 0));
    }
    text.setLength(0);
    rows.setLength(0);
  }
}
