package dev.gannet.core.error;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A failure whose message names its cause and fix, and is fit to show to the caller. */
public final class GannetException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;
  private final @Nullable String field;

  private GannetException(
      ErrorCode code, String message, @Nullable String field, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    this.field = field;
  }

  public GannetException(ErrorCode code, String message) {
    this(code, message, null, null);
  }

  public GannetException(ErrorCode code, String message, Throwable cause) {
    this(code, message, null, cause);
  }

  /** A bad value; {@code problem} continues a sentence that starts with the field's name. */
  public static GannetException invalid(String field, String problem) {
    return new GannetException(
        ErrorCode.INVALID_REQUEST, "`" + field + "` " + problem, field, null);
  }

  public static GannetException unknownField(String field, Collection<String> known) {
    String name = field.substring(field.lastIndexOf('.') + 1);
    String message =
        "Unknown field `" + Spelling.shorten(field) + "`." + Spelling.suggestion(name, known);
    return new GannetException(ErrorCode.UNKNOWN_FIELD, message, Spelling.shorten(field), null);
  }

  public static GannetException overloaded(String what) {
    return new GannetException(
        ErrorCode.OVERLOADED, "Too many " + what + " are waiting; retry shortly.");
  }

  /** A failed disk operation; {@code action} continues "Could not ...". */
  public static GannetException storage(String action, IOException cause) {
    String reason = reason(cause);
    if (reason.contains("No space left") || reason.contains("quota exceeded")) {
      return diskFull(action, cause);
    }
    return new GannetException(
        ErrorCode.STORAGE_FAILED, "Could not " + action + ": " + reason + ".", cause);
  }

  public static GannetException diskFull(String action, Throwable cause) {
    return new GannetException(
        ErrorCode.DISK_FULL,
        "Could not "
            + action
            + ": the disk is full. Free some space and try again; what was published is safe.",
        cause);
  }

  /** The cause in words: several I/O exceptions carry only a path, or nothing. */
  public static String reason(Throwable cause) {
    return switch (cause) {
      case NoSuchFileException missing -> missing.getFile() + " does not exist";
      case AccessDeniedException denied -> "permission denied on " + denied.getFile();
      case FileAlreadyExistsException taken -> taken.getFile() + " is in the way";
      default -> requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    };
  }

  /** Unwraps what futures wrap; anything unforeseen becomes {@link ErrorCode#INTERNAL}. */
  public static GannetException from(Throwable failure) {
    if (failure instanceof GannetException known) {
      return known;
    }
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return from(failure.getCause());
    }
    return new GannetException(
        ErrorCode.INTERNAL, "An unexpected error occurred; the log has the details.", failure);
  }

  public ErrorCode code() {
    return code;
  }

  /** The request field at fault, if one is. */
  public @Nullable String field() {
    return field;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
