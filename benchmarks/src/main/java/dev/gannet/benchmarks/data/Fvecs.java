package dev.gannet.benchmarks.data;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.gannet.core.Limits;
import dev.gannet.core.io.BinaryOutput;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** The usual file of ANN benchmarks: for each vector, its length and its floats, little-endian. */
public final class Fvecs {
  private Fvecs() {}

  public static float[][] read(Path file) throws IOException {
    List<float[]> vectors = new ArrayList<>();
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 20)) {
      for (byte[] header = in.readNBytes(Integer.BYTES);
          header.length > 0;
          header = in.readNBytes(Integer.BYTES)) {
        int dimensions =
            header.length < Integer.BYTES
                ? 0
                : ByteBuffer.wrap(header).order(LITTLE_ENDIAN).getInt();
        boolean plausible =
            dimensions > 0
                && dimensions <= Limits.DIMENSIONS
                && (vectors.isEmpty() || dimensions == vectors.getFirst().length);
        byte[] bytes = in.readNBytes(plausible ? dimensions * Float.BYTES : 0);
        if (!plausible || bytes.length < dimensions * Float.BYTES) {
          throw new IOException(
              file + " is not an .fvecs file: vector " + (vectors.size() + 1) + " is malformed");
        }
        float[] vector = new float[dimensions];
        ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asFloatBuffer().get(vector);
        vectors.add(vector);
      }
    }
    if (vectors.isEmpty()) {
      throw new IOException(file + " holds no vectors");
    }
    return vectors.toArray(float[][]::new);
  }

  public static void write(Path file, List<float[]> vectors) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".draft");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft), 1 << 20)) {
      for (float[] vector : vectors) {
        BinaryOutput row = new BinaryOutput();
        row.putFloats(vector);
        out.write(row.toBytes());
      }
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
