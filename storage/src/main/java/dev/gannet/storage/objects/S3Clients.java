package dev.gannet.storage.objects;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** The SDK's clients, built on first use, since finding a region may ask the network. */
final class S3Clients implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration SILENCE = Duration.ofSeconds(5);
  private static final int ATTEMPTS = 3;

  /** Ends a request whose body is not being taken, which no socket timeout does. */
  private static final Duration LONGEST_ATTEMPT = Duration.ofMinutes(1);

  private final S3Settings settings;
  private final Map<Duration, S3Client> clients = new ConcurrentHashMap<>();

  S3Clients(S3Settings settings) {
    this.settings = settings;
  }

  /** Gives up within seconds on a server that says nothing. */
  S3Client prompt() {
    return clients.computeIfAbsent(SILENCE, this::build);
  }

  /** For joining the parts of an upload, which some servers do in silence. */
  S3Client patient() {
    return clients.computeIfAbsent(LONGEST_ATTEMPT, this::build);
  }

  private S3Client build(Duration silence) {
    S3ClientBuilder builder =
        S3Client.builder()
            .region(region())
            .credentialsProvider(credentials())
            .forcePathStyle(requireNonNullElse(settings.pathStyle(), settings.endpoint() != null))
            // Servers other than Amazon's mishandle chunks and the checksums that trail them.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(silence))
            .overrideConfiguration(
                calls ->
                    calls
                        .apiCallAttemptTimeout(LONGEST_ATTEMPT)
                        .retryStrategy(
                            AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .build()));
    if (settings.endpoint() != null) {
      builder.endpointOverride(settings.endpoint());
    }
    return builder.build();
  }

  private Region region() {
    try {
      return settings.region() != null
          ? Region.of(settings.region())
          : new DefaultAwsRegionProviderChain().getRegion();
    } catch (SdkException e) {
      throw S3Failures.noRegion(settings, e);
    }
  }

  private AwsCredentialsProvider credentials() {
    S3Settings.Keys keys = settings.keys();
    if (keys == null) {
      return DefaultCredentialsProvider.builder().build();
    }
    return StaticCredentialsProvider.create(
        keys.sessionToken() == null
            ? AwsBasicCredentials.create(keys.id(), keys.secret())
            : AwsSessionCredentials.create(keys.id(), keys.secret(), keys.sessionToken()));
  }

  @Override
  public void close() {
    clients.values().forEach(S3Client::close);
  }
}
