package dev.gannet.server.http;

import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A request's body as it arrived. Joining a large one would hold up the event loop, so its reader
 * does that.
 */
public final class Body {
  private final List<Buffer> pieces = new ArrayList<>(1);
  private int length;

  void append(Buffer piece) {
    // A body sent a byte at a time must not cost an object for each.
    if (!pieces.isEmpty() && piece.length() < 1024 && pieces.getLast().length() < 16 << 10) {
      pieces.getLast().appendBuffer(piece);
    } else {
      pieces.add(piece.length() < 16 << 10 ? piece.copy() : piece);
    }
    length += piece.length();
  }

  public int length() {
    return length;
  }

  public byte[] bytes() {
    byte[] bytes = new byte[length];
    int at = 0;
    for (Buffer piece : pieces) {
      piece.getBytes(bytes, at);
      at += piece.length();
    }
    return bytes;
  }
}
