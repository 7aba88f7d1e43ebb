package dev.gannet.storage.objects;

import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.catalog.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * The requests to S3, which throw the SDK's exceptions. Every upload carries its MD5, which the
 * server compares before it answers. It is the one checksum that all servers know.
 */
final class Bucket implements AutoCloseable {
  private static final int MOST_PARTS = 10_000;

  private final S3Settings settings;
  private final String bucket;
  private final S3Clients clients;
  private final @Nullable ServerSideEncryption encryption;

  /** Apart, because searches wait for downloads. */
  private final Transfers downloads = new Transfers("downloads");

  private final Transfers uploads = new Transfers("uploads");

  Bucket(S3Settings settings) {
    this.settings = settings;
    bucket = settings.bucket();
    clients = new S3Clients(settings);
    encryption = settings.kmsKey() == null ? null : ServerSideEncryption.AWS_KMS;
  }

  byte[] read(String name) {
    return clients
        .prompt()
        .getObjectAsBytes(get -> get.bucket(bucket).key(settings.key(name)))
        .asByteArrayUnsafe();
  }

  void write(String name, byte[] bytes) {
    clients
        .prompt()
        .putObject(
            put ->
                put.bucket(bucket)
                    .key(settings.key(name))
                    .contentMD5(Md5Utils.md5AsBase64(bytes))
                    .serverSideEncryption(encryption)
                    .ssekmsKeyId(settings.kmsKey()),
            body(bytes));
  }

  /** {@code RequestBody.fromBytes} would copy them. */
  private static RequestBody body(byte[] bytes) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(bytes), bytes.length, "application/octet-stream");
  }

  void upload(String name, Path file) throws IOException {
    long size = Files.size(file);
    if (size <= Transfers.PART_BYTES) {
      write(name, Files.readAllBytes(file));
      return;
    }
    String key = settings.key(name);
    String upload =
        clients
            .prompt()
            .createMultipartUpload(
                create ->
                    create
                        .bucket(bucket)
                        .key(key)
                        .serverSideEncryption(encryption)
                        .ssekmsKeyId(settings.kmsKey()))
            .uploadId();
    try {
      long step = Math.max(Transfers.PART_BYTES, Math.ceilDiv(size, MOST_PARTS));
      CompletedPart[] parts = new CompletedPart[(int) Math.ceilDiv(size, step)];
      uploads.move(
          0,
          parts.length,
          i ->
              parts[i] =
                  uploadPart(
                      key, upload, i + 1, slice(file, i * step, Math.min(step, size - i * step))));
      clients
          .patient()
          .completeMultipartUpload(
              complete ->
                  complete
                      .bucket(bucket)
                      .key(key)
                      .uploadId(upload)
                      .multipartUpload(all -> all.parts(parts)));
    } catch (IOException | RuntimeException e) {
      try {
        clients
            .prompt()
            .abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(upload));
      } catch (SdkException _) {
        // The parts stay until the bucket's lifecycle rule removes them.
      }
      throw e;
    }
  }

  private static byte[] slice(Path file, long start, long length) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] bytes = new byte[Math.toIntExact(length)];
      in.seek(start);
      in.readFully(bytes);
      return bytes;
    }
  }

  private CompletedPart uploadPart(String key, String upload, int number, byte[] bytes) {
    var taken =
        clients
            .prompt()
            .uploadPart(
                part ->
                    part.bucket(bucket)
                        .key(key)
                        .uploadId(upload)
                        .partNumber(number)
                        .contentMD5(Md5Utils.md5AsBase64(bytes)),
                body(bytes));
    return CompletedPart.builder().partNumber(number).eTag(taken.eTag()).build();
  }

  /** For an object that never changes, since its parts are read separately. */
  void download(String name, Path file) throws IOException {
    try (FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      long size = downloadPart(name, 0, out);
      downloads.move(
          1, (int) Math.ceilDiv(size, Transfers.PART_BYTES), i -> downloadPart(name, i, out));
    }
  }

  /** Returns the size of the whole object. */
  private long downloadPart(String name, int index, FileChannel out) throws IOException {
    long start = (long) index * Transfers.PART_BYTES;
    String range = "bytes=" + start + "-" + (start + Transfers.PART_BYTES - 1);
    ResponseBytes<GetObjectResponse> part;
    try {
      part =
          clients
              .prompt()
              .getObjectAsBytes(get -> get.bucket(bucket).key(settings.key(name)).range(range));
    } catch (S3Exception e) {
      // An empty object has no range to give.
      if (index == 0 && e.statusCode() == 416) {
        return 0;
      }
      throw e;
    }
    ByteBuffer bytes = part.asByteBuffer();
    String given = part.response().contentRange();
    long size =
        given == null
            ? requireNonNullElse(part.response().contentLength(), (long) bytes.limit())
            : Long.parseLong(given.substring(given.indexOf('/') + 1));
    if (bytes.limit() != Math.min(Transfers.PART_BYTES, size - start)) {
      // Kept, it would be taken for a damaged segment.
      throw SdkClientException.create("it sent another number of bytes than was asked for");
    }
    while (bytes.hasRemaining()) {
      out.write(bytes, start + bytes.position());
    }
    return size;
  }

  /** False also if the bucket is missing: the answer has no body to say which. */
  boolean has(String name) {
    try {
      clients.prompt().headObject(head -> head.bucket(bucket).key(settings.key(name)));
      return true;
    } catch (S3Exception e) {
      if (e.statusCode() == 404) {
        return false;
      }
      throw e;
    }
  }

  void check() {
    clients
        .prompt()
        .listObjectsV2(list -> list.bucket(bucket).prefix(settings.prefix()).maxKeys(1));
  }

  void delete(String name) {
    clients.prompt().deleteObject(delete -> delete.bucket(bucket).key(settings.key(name)));
  }

  /** What lies under a longer prefix is another installation's. */
  void list(String prefix, Consumer<ObjectStore.Entry> visitor) {
    for (var object :
        clients
            .prompt()
            .listObjectsV2Paginator(
                list -> list.bucket(bucket).prefix(settings.key(prefix)).delimiter("/"))
            .contents()) {
      String name = object.key().substring(settings.prefix().length());
      // Consoles show a folder by an object with the prefix as its key.
      if (!name.isEmpty()) {
        visitor.accept(new ObjectStore.Entry(name, object.lastModified()));
      }
    }
  }

  @Override
  public void close() {
    downloads.close();
    uploads.close();
    clients.close();
  }
}
