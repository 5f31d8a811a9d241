package bff;

import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.BAD_GATEWAY;
import static org.springframework.http.HttpStatus.BAD_REQUEST;
import static org.springframework.http.HttpStatus.SERVICE_UNAVAILABLE;
import static org.springframework.http.HttpStatus.TOO_MANY_REQUESTS;

import org.springframework.http.HttpStatus;

/** A call to the Order API that did not succeed. Its message is ours, never the Order API's (ERROR-3). */
final class UpstreamFailure extends RuntimeException {
  /** The table of ERROR-4. */
  enum Kind {
    BAD_ANSWER(BAD_GATEWAY, BAD_GATEWAY, false, "gave an unexpected answer"),
    TIMEOUT(TOO_MANY_REQUESTS, ACCEPTED, true, "did not answer in time"),
    THROTTLED(TOO_MANY_REQUESTS, SERVICE_UNAVAILABLE, true, "is busy"),
    UNAVAILABLE(SERVICE_UNAVAILABLE, SERVICE_UNAVAILABLE, true, "is unavailable"),
    DROPPED(SERVICE_UNAVAILABLE, ACCEPTED, true, "dropped the connection"),
    REJECTED(BAD_GATEWAY, BAD_REQUEST, false, "rejected the request"),
    NOT_FOUND(BAD_GATEWAY, BAD_REQUEST, false, "did not find what the request names"),
    // The rules leave 409 open. With an idempotency key it usually means that an earlier try is still running.
    CONFLICT(BAD_GATEWAY, ACCEPTED, true, "reported a conflict");

    final HttpStatus onRead;
    final HttpStatus onCreation;
    final boolean retried;
    private final String text;

    Kind(HttpStatus onRead, HttpStatus onCreation, boolean retried, String text) {
      this.onRead = onRead;
      this.onCreation = onCreation;
      this.retried = retried;
      this.text = text;
    }

    static Kind of(int status) {
      return switch (status) {
        case 400, 422 -> REJECTED;
        case 401, 403 -> UNAVAILABLE;
        case 404 -> NOT_FOUND;
        case 409 -> CONFLICT;
        case 429 -> THROTTLED;
        default -> status / 100 == 5 ? UNAVAILABLE : BAD_ANSWER;
      };
    }
  }

  final Kind kind;

  UpstreamFailure(Kind kind) {
    super("The Order API " + kind.text, null, false, false);
    this.kind = kind;
  }
}
