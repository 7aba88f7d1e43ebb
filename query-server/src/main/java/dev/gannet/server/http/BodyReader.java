package dev.gannet.server.http;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Collects one request's body on its event loop, within its own limit and the server's budget. */
final class BodyReader {
  /** Bodies this small are outside the budget, so that uploads cannot crowd out searches. */
  private static final int SMALL_BYTES = 256 << 10;

  private static final Duration LONGEST_UPLOAD = Duration.ofMinutes(10);

  private final Vertx vertx;
  private final HttpServerRequest request;
  private final int limit;
  private final Semaphore budget;
  private final Promise<Body> result = Promise.promise();
  private Body body = new Body();
  private int charged;
  private long deadline = -1;

  BodyReader(Vertx vertx, HttpServerRequest request, int limit, Semaphore budget) {
    this.vertx = vertx;
    this.request = request;
    this.limit = limit;
    this.budget = budget;
  }

  Future<Body> read() {
    String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    if (declared != null && Long.parseLong(declared) > limit) {
      return Future.failedFuture(tooLarge());
    }
    if (request.headers().contains(HttpHeaders.CONTENT_ENCODING)
        && !request.headers().contains(HttpHeaders.CONTENT_ENCODING, "identity", true)) {
      return Future.failedFuture(
          new GannetException(
              ErrorCode.UNSUPPORTED_FORMAT,
              "Send the body uncompressed, without `Content-Encoding`."));
    }
    if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
      request.response().writeContinue();
    }
    request.handler(this::append);
    request.exceptionHandler(
        _ ->
            result.tryFail(
                new GannetException(ErrorCode.INVALID_REQUEST, "The body was cut short.")));
    request.endHandler(_ -> result.tryComplete(body));
    request.resume();
    return result.future();
  }

  /** Returns the body's share of the budget, once the request is answered. */
  void release() {
    body = new Body();
    if (deadline >= 0) {
      vertx.cancelTimer(deadline);
      budget.release(charged);
    }
  }

  private void append(Buffer piece) {
    if (result.future().isComplete()) {
      return;
    }
    if (piece.length() > limit - body.length()) {
      result.fail(tooLarge());
    } else if (body.length() + piece.length() <= SMALL_BYTES || charge(piece.length())) {
      body.append(piece);
    } else {
      result.fail(GannetException.overloaded("large requests"));
    }
  }

  private boolean charge(int bytes) {
    if (deadline < 0) {
      deadline =
          vertx.setTimer(
              LONGEST_UPLOAD.toMillis(),
              _ ->
                  result.tryFail(
                      new GannetException(
                          ErrorCode.INVALID_REQUEST,
                          "The body took over "
                              + LONGEST_UPLOAD.toMinutes()
                              + " minutes to arrive.")));
    }
    boolean granted = budget.tryAcquire(bytes);
    charged += granted ? bytes : 0;
    return granted;
  }

  private GannetException tooLarge() {
    return new GannetException(
        ErrorCode.TOO_LARGE,
        limit == 0
            ? "This call takes no body."
            : "The body is larger than this call's limit of "
                + (limit >> 20)
                + " MiB; send it in parts.");
  }
}
