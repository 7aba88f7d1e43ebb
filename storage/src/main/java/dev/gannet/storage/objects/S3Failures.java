package dev.gannet.storage.objects;

import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.net.UnknownHostException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Puts the SDK's failures into words. None blames the request, so a write is retried rather than
 * failed. A server's own text is left out, since it may quote the credentials.
 */
final class S3Failures {

  private S3Failures() {}

  /** Only S3's own word counts: a bare 404 may be a proxy's, or mean that the bucket is gone. */
  static boolean isMissingObject(SdkException failure) {
    return failure instanceof AwsServiceException answer && code(answer).equals("NoSuchKey");
  }

  static GannetException noRegion(S3Settings store, SdkException cause) {
    return new GannetException(
        ErrorCode.INVALID_SETTING,
        "The object store "
            + store
            + " needs a region. Set AWS_REGION; most servers other than Amazon's take us-east-1.",
        cause);
  }

  static GannetException translate(S3Settings store, SdkException failure) {
    String subject =
        "The object store "
            + store
            + (store.endpoint() == null ? "" : " at " + store.endpoint())
            + " ";
    if (failure instanceof AwsServiceException answer) {
      return new GannetException(ErrorCode.STORE_UNAVAILABLE, subject + refusal(answer));
    }
    if (GannetException.reason(failure).contains("Unable to load credentials")) {
      return new GannetException(
          ErrorCode.STORE_UNAVAILABLE,
          subject
              + "needs credentials, and none were found. Set AWS_ACCESS_KEY_ID and"
              + " AWS_SECRET_ACCESS_KEY, or give this process a role.",
          failure);
    }
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String reason =
        (root instanceof UnknownHostException ? "unknown host " : "")
            + GannetException.reason(root);
    return new GannetException(
        ErrorCode.STORE_UNAVAILABLE,
        subject
            + "is unreachable ("
            + reason
            + "). Check the server, the network and AWS_ENDPOINT_URL, and retry.",
        failure);
  }

  private static String refusal(AwsServiceException answer) {
    String code = code(answer);
    int status = answer.statusCode();
    String said = " (" + (status + " " + code).strip() + "). ";
    if (code.equals("NoSuchBucket")) {
      return "has no such bucket. Create it, or correct GANNET_OBJECT_STORE.";
    } else if (code.startsWith("KMS.")) {
      return "cannot use the KMS key" + said + "Check GANNET_S3_KMS_KEY and the key's policy.";
    } else if (code.equals("RequestTimeTooSkewed")) {
      return "keeps another time than this machine. Set the clock.";
    } else if (code.equals("BadDigest")) {
      return "received other bytes than were sent. Check the network, and retry.";
    } else if (status == 301 || code.equals("AuthorizationHeaderMalformed")) {
      return "is in another region" + said + "Set AWS_REGION to the bucket's.";
    } else if (status == 401 || status == 403 || code.endsWith("Token")) {
      return "refused the credentials"
          + said
          + "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or the role, and that they have the"
          + " permissions in docs/storage.md.";
    } else if (status >= 500 || status == 429) {
      return "is failing or overloaded" + said + "Check the server, and retry.";
    }
    return "refused a request" + said + "Check AWS_ENDPOINT_URL and GANNET_S3_PATH_STYLE.";
  }

  private static String code(AwsServiceException answer) {
    return answer.awsErrorDetails() == null
        ? ""
        : requireNonNullElse(answer.awsErrorDetails().errorCode(), "");
  }
}
