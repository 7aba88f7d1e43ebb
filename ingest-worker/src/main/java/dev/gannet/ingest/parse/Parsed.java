package dev.gannet.ingest.parse;

import dev.gannet.core.document.Block;
import dev.gannet.core.document.Metadata;
import java.util.List;

/** What a parser found. The title is empty if the file states none. */
record Parsed(String title, List<Block> blocks, Metadata metadata) {}
