package dev.gannet.inference.onnx;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;

/**
 * Writes an ONNX model. Values are named by the strings that its methods return; field numbers are
 * onnx.proto's.
 */
final class OnnxGraph {
  private static final String MICROSOFT = "com.microsoft";
  static final int FLOAT = 1;
  private static final int UINT8 = 2;
  private static final int INT8 = 3;
  static final int INT32 = 6;
  private static final int INT64 = 7;
  private static final int FLOAT16 = 10;

  private final Message graph = new Message().text(2, "encoder");
  private int values;
  private long constantBytes;

  /** Declares an input with this many axes, each of any size. */
  String input(String name, int type, int axes) {
    Message shape = new Message();
    for (int axis = 0; axis < axes; axis++) {
      shape.message(1, new Message().text(2, name + axis));
    }
    graph.message(11, valueInfo(name, new Message().integer(1, type).message(2, shape)));
    return name;
  }

  String halves(float[] data, long... shape) {
    ByteBuffer bytes = ByteBuffer.allocate(data.length * Short.BYTES).order(LITTLE_ENDIAN);
    for (float value : data) {
      bytes.putShort(Float.floatToFloat16(value));
    }
    return constant(FLOAT16, bytes.array(), shape);
  }

  String floats(float[] data, long... shape) {
    ByteBuffer bytes = ByteBuffer.allocate(data.length * Float.BYTES).order(LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(data);
    return constant(FLOAT, bytes.array(), shape);
  }

  String scalar(float value) {
    return floats(new float[] {value});
  }

  String signedBytes(byte[] data, long... shape) {
    return constant(INT8, data, shape);
  }

  String unsignedByte(int value) {
    return constant(UINT8, new byte[] {(byte) value});
  }

  String longs(long... data) {
    ByteBuffer bytes = ByteBuffer.allocate(data.length * Long.BYTES).order(LITTLE_ENDIAN);
    bytes.asLongBuffer().put(data);
    return constant(INT64, bytes.array(), data.length);
  }

  Node node(String operator, String... inputs) {
    return new Node(new Message().text(1, inputs).text(4, operator));
  }

  /** One of ONNX Runtime's own fused operators. */
  Node fused(String operator, String... inputs) {
    return new Node(new Message().text(1, inputs).text(4, operator).text(7, MICROSOFT));
  }

  byte[] finish(String output) throws IOException {
    if (constantBytes > Integer.MAX_VALUE - (1 << 20)) {
      throw new IOException(
          "its weights are over the 2 GB of a graph; use the fast precision, or its ONNX export");
    }
    graph.message(12, valueInfo(output, new Message().integer(1, FLOAT)));
    return new Message()
        .integer(1, 10)
        .message(7, graph)
        .message(8, new Message().text(1, "").integer(2, 21))
        .message(8, new Message().text(1, MICROSOFT).integer(2, 1))
        .toBytes();
  }

  private String constant(int type, byte[] data, long... shape) {
    constantBytes += data.length;
    String name = nextName();
    graph.message(
        5,
        new Message()
            .integer(1, shape)
            .integer(2, type)
            .text(8, name)
            .bytes(9, UnsafeByteOperations.unsafeWrap(data)));
    return name;
  }

  private static Message valueInfo(String name, Message tensorType) {
    return new Message().text(1, name).message(2, new Message().message(1, tensorType));
  }

  private String nextName() {
    return "v" + values++;
  }

  /** An operator that joins the graph when its outputs are asked for. */
  final class Node {
    private final Message node;

    private Node(Message node) {
      this.node = node;
    }

    Node decimal(String name, float value) {
      return attribute(name, 1, new Message().decimal(2, value));
    }

    Node integer(String name, long value) {
      return attribute(name, 2, new Message().integer(3, value));
    }

    String output() {
      return outputs(1)[0];
    }

    String[] outputs(int count) {
      String[] names =
          Stream.generate(OnnxGraph.this::nextName).limit(count).toArray(String[]::new);
      graph.message(1, node.text(2, names));
      return names;
    }

    private Node attribute(String name, int type, Message value) {
      node.message(5, value.text(1, name).integer(20, type));
      return this;
    }
  }
}
