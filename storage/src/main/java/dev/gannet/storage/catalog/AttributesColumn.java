package dev.gannet.storage.catalog;

import dev.gannet.core.access.Acl;
import dev.gannet.core.document.Attributes;
import dev.gannet.core.io.BinaryInput;
import dev.gannet.core.io.BinaryOutput;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import org.jspecify.annotations.Nullable;

/** A document's attributes as one value: its ACL, then the rest, each as segments store them. */
final class AttributesColumn {
  private AttributesColumn() {}

  static @Nullable Buffer write(@Nullable Attributes attributes) {
    if (attributes == null) {
      return null;
    }
    BinaryOutput out = new BinaryOutput();
    attributes.acl().writeTo(out);
    attributes.writeDetailsTo(out);
    return Buffer.buffer(out.toBytes());
  }

  static @Nullable Attributes read(Row row) {
    Buffer column = row.getBuffer("attributes");
    if (column == null) {
      return null;
    }
    BinaryInput in = new BinaryInput(column.getBytes());
    return Attributes.readDetailsFrom(in, Acl.readFrom(in));
  }

  static Buffer writeAcl(Acl acl) {
    BinaryOutput out = new BinaryOutput();
    acl.writeTo(out);
    return Buffer.buffer(out.toBytes());
  }

  static Acl readAcl(Buffer column) {
    return Acl.readFrom(new BinaryInput(column.getBytes()));
  }
}
