package bff;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageConversionException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Turns every exception into an answer that meets ERROR-1 to ERROR-3. */
@RestControllerAdvice
class Errors {
  private static final Logger log = LoggerFactory.getLogger(Errors.class);

  record Body(Instant timestamp, int status, String error, String message) {
    Body(HttpStatus status, String message) {
      this(Instant.now().truncatedTo(ChronoUnit.MILLIS), status.value(), status.getReasonPhrase(), message);
    }
  }

  @ExceptionHandler({
    Checks.Invalid.class, HttpMessageConversionException.class, HttpMediaTypeNotSupportedException.class
  })
  ResponseEntity<Body> invalidInput(Exception error) {
    var message = NestedExceptionUtils.getMostSpecificCause(error) instanceof Checks.Invalid invalid
        ? invalid.getMessage()
        : "The body must be one application/json object whose fields have the right types";
    return answer(HttpStatus.BAD_REQUEST, message);
  }

  @ExceptionHandler
  ResponseEntity<Body> failedRead(UpstreamFailure failure) {
    return answer(failure.kind.onRead, failure.getMessage());
  }

  @ExceptionHandler
  ResponseEntity<Body> other(Exception error) {
    if (error instanceof ErrorResponse known) {
      var status = HttpStatus.valueOf(known.getStatusCode().value());
      var message = Objects.requireNonNullElse(known.getBody().getDetail(), status.getReasonPhrase());
      return ResponseEntity.status(status).headers(known.getHeaders()).body(new Body(status, message));
    }
    log.error("Request failed", error);
    return answer(HttpStatus.INTERNAL_SERVER_ERROR, "The request could not be handled");
  }

  private static ResponseEntity<Body> answer(HttpStatus status, String message) {
    var response = ResponseEntity.status(status);
    return status == HttpStatus.TOO_MANY_REQUESTS
        ? response.header(HttpHeaders.RETRY_AFTER, "1").build()
        : response.body(new Body(status, message));
  }
}
