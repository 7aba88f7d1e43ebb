package dev.gannet.storage.objects;

import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a bucket is and how to use it. What is null is left to the AWS SDK's own search. This class
 * loads none of the SDK.
 *
 * @param prefix empty, or ending in a slash
 * @param pathStyle null to put the bucket in the path exactly when there is an endpoint
 */
public record S3Settings(
    String bucket,
    String prefix,
    @Nullable URI endpoint,
    @Nullable String region,
    @Nullable Keys keys,
    @Nullable Boolean pathStyle,
    @Nullable String kmsKey) {
  private static final Pattern URL = Pattern.compile("s3://([\\w.-]{3,255})(?:/+([^?#\\s]*?)/*)?");

  /** Fixed credentials. */
  public record Keys(String id, String secret, @Nullable String sessionToken) {
    @Override
    public String toString() {
      return "Keys[hidden]";
    }
  }

  /** Reads the SDK's variables through {@code variables}. No message quotes a value. */
  public static S3Settings parse(
      String url,
      Function<String, Optional<String>> variables,
      @Nullable Boolean pathStyle,
      @Nullable String kmsKey) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw invalid("`object_store` must be a folder, or look like s3://bucket/prefix.");
    }
    Function<String, Optional<String>> given = name -> variables.apply(name).map(String::strip);
    String prefix = requireNonNullElse(parts.group(2), "");
    return new S3Settings(
        parts.group(1),
        prefix.isEmpty() ? "" : prefix + "/",
        endpoint(given, "AWS_ENDPOINT_URL_S3")
            .or(() -> endpoint(given, "AWS_ENDPOINT_URL"))
            .orElse(null),
        given.apply("AWS_REGION").or(() -> given.apply("AWS_DEFAULT_REGION")).orElse(null),
        keys(given),
        pathStyle,
        kmsKey);
  }

  private static Optional<URI> endpoint(Function<String, Optional<String>> given, String variable) {
    return given
        .apply(variable)
        .map(
            value -> {
              try {
                URI url = new URI(value);
                if (url.getHost() != null
                    && url.getUserInfo() == null
                    && String.valueOf(url.getScheme()).matches("https?")) {
                  return url;
                }
              } catch (URISyntaxException _) {
                // Reported below, like any other URL that will not do.
              }
              throw invalid(
                  variable + " must be a URL such as https://host:9000, with no password.");
            });
  }

  private static @Nullable Keys keys(Function<String, Optional<String>> given) {
    Optional<String> id = given.apply("AWS_ACCESS_KEY_ID");
    Optional<String> secret = given.apply("AWS_SECRET_ACCESS_KEY");
    if (id.isPresent() != secret.isPresent()) {
      throw invalid("Set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither.");
    }
    return id.isEmpty()
        ? null
        : new Keys(id.get(), secret.orElseThrow(), given.apply("AWS_SESSION_TOKEN").orElse(null));
  }

  private static GannetException invalid(String message) {
    return new GannetException(ErrorCode.INVALID_SETTING, message);
  }

  String key(String name) {
    return prefix + name;
  }

  @Override
  public String toString() {
    return ("s3://" + bucket + "/" + prefix).replaceFirst("/$", "");
  }
}
