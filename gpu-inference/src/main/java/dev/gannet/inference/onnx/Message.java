package dev.gannet.inference.onnx;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;

/** A protocol buffer message built by field number, which spares generating ONNX's classes. */
final class Message {
  private final UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();

  Message integer(int field, long... values) {
    for (long value : values) {
      fields.mergeField(field, UnknownFieldSet.Field.newBuilder().addVarint(value).build());
    }
    return this;
  }

  Message decimal(int field, float value) {
    fields.mergeField(
        field, UnknownFieldSet.Field.newBuilder().addFixed32(Float.floatToIntBits(value)).build());
    return this;
  }

  Message text(int field, String... values) {
    for (String value : values) {
      bytes(field, ByteString.copyFromUtf8(value));
    }
    return this;
  }

  Message message(int field, Message value) {
    return bytes(field, value.fields.build().toByteString());
  }

  Message bytes(int field, ByteString value) {
    fields.mergeLengthDelimitedField(field, value);
    return this;
  }

  byte[] toBytes() {
    return fields.build().toByteArray();
  }
}
