package dev.gannet.benchmarks.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.json.Json;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A bare HTTP/1.1 connection to this machine, which sends requests that were encoded beforehand. A
 * full client would take a good part of the cores that the server is being measured on.
 */
public final class Connection implements Closeable {
  private static final String LENGTH = "content-length:";

  private final SocketChannel socket;
  private final ReadableByteChannel in;
  private final WritableByteChannel out;
  private ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
  private final byte[] head = new byte[1024];
  private int bodyStart;

  Connection(int port) throws IOException {
    this(port, null);
  }

  Connection(int port, @Nullable SSLContext tls) throws IOException {
    socket = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    if (tls == null) {
      in = socket;
      out = socket;
    } else {
      SSLSocket secure =
          (SSLSocket) tls.getSocketFactory().createSocket(socket.socket(), "localhost", port, true);
      // At once, since the server closes a connection that has not shaken hands in ten seconds.
      secure.startHandshake();
      in = Channels.newChannel(secure.getInputStream());
      out = Channels.newChannel(secure.getOutputStream());
    }
  }

  /** {@code headers} are whole lines. */
  public static byte[] request(String methodAndPath, String headers, String body) {
    return (methodAndPath
            + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            + headers
            + "Content-Length: "
            + body.getBytes(UTF_8).length
            + "\r\n\r\n"
            + body)
        .getBytes(UTF_8);
  }

  static JsonNode call(int port, byte[] request) throws IOException {
    try (Connection connection = new Connection(port)) {
      connection.send(request);
      return connection.json();
    }
  }

  /**
   * Waits for the whole response. Throws unless it is a success, so that no error counts as an
   * answer.
   */
  void send(byte[] request) throws IOException {
    for (ByteBuffer unsent = ByteBuffer.wrap(request); unsent.hasRemaining(); ) {
      out.write(unsent);
    }
    buffer.clear();
    String headers = "";
    while ((bodyStart = headers.indexOf("\r\n\r\n") + 4) < 4) {
      fill();
      int length = Math.min(head.length, buffer.position());
      buffer.get(0, head, 0, length);
      headers = new String(head, 0, length, StandardCharsets.ISO_8859_1);
    }
    int at =
        headers.substring(0, bodyStart).toLowerCase(Locale.ROOT).indexOf(LENGTH) + LENGTH.length();
    int end =
        bodyStart + Integer.parseInt(headers.substring(at, headers.indexOf('\r', at)).strip());
    while (buffer.position() < end) {
      fill();
    }
    if (!headers.startsWith("HTTP/1.1 2")) {
      throw new IOException(
          "the server answered " + headers.lines().findFirst().orElseThrow() + ": " + json());
    }
  }

  /** The last response's body. */
  JsonNode json() {
    byte[] body = new byte[buffer.position() - bodyStart];
    buffer.get(bodyStart, body);
    return Json.MAPPER.readTree(body);
  }

  private void fill() throws IOException {
    if (!buffer.hasRemaining()) {
      buffer = ByteBuffer.allocateDirect(buffer.capacity() * 2).put(buffer.flip());
    }
    if (in.read(buffer) < 0) {
      throw new IOException("the server closed the connection");
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
