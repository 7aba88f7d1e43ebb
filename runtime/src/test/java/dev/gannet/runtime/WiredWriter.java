package dev.gannet.runtime;

import dev.gannet.core.catalog.DocumentCatalog;
import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.model.EmbedderSource;
import dev.gannet.core.tenant.Tenants;
import dev.gannet.core.write.DocumentWriter;
import dev.gannet.core.write.RecordJson;
import dev.gannet.core.write.Usage;
import dev.gannet.core.write.Write;
import dev.gannet.index.NativeIndex;
import dev.gannet.storage.catalog.Database;
import dev.gannet.storage.catalog.PgDocumentCatalog;
import dev.gannet.storage.catalog.PgSegmentCatalog;
import dev.gannet.storage.catalog.PgTenantCatalog;
import dev.gannet.storage.objects.FolderObjectStore;
import io.vertx.core.Vertx;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** The real writer and index on the shared cluster, with a hook around each call to storage. */
final class WiredWriter implements AutoCloseable {
  /** Hears of steps such as {@code before put} and {@code after publish}, and may throw or wait. */
  volatile Consumer<String> onStep = _ -> {};

  final DocumentWriter writer;
  final NativeIndex index;
  private final Vertx vertx = EventLoops.create();
  private final Database database;

  WiredWriter(TestCluster cluster) {
    this(cluster, () -> CompletableFuture.failedFuture(new AssertionError("The model was used")));
  }

  WiredWriter(TestCluster cluster, EmbedderSource models) {
    database = new Database(vertx, cluster::address);
    index =
        new NativeIndex(
            watched(SegmentCatalog.class, new PgSegmentCatalog(database)),
            watched(ObjectStore.class, new FolderObjectStore(cluster.objects())),
            () -> 0);
    writer =
        new DocumentWriter(
            watched(DocumentCatalog.class, new PgDocumentCatalog(database)),
            new Tenants(new PgTenantCatalog(database), models, index),
            models,
            index,
            Usage.UNLIMITED,
            InstantSource.system());
  }

  static Write put(JsonNode record) {
    return JsonInput.read(Json.MAPPER.writeValueAsBytes(record), RecordJson::read);
  }

  private <T> T watched(Class<T> port, T real) {
    return port.cast(
        Proxy.newProxyInstance(
            port.getClassLoader(),
            new Class<?>[] {port},
            (_, method, arguments) -> {
              onStep.accept("before " + method.getName());
              try {
                Object result = method.invoke(real, arguments);
                onStep.accept("after " + method.getName());
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  @Override
  public void close() {
    index.close();
    database.close();
    vertx.close().await();
  }
}
