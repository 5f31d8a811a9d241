package bff;

import bff.Model.Created;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Creations whose outcome is not known yet, retried in the background and kept in memory. */
@Component
class Monitors {
  record Header(String name, String value) {}

  record Request(String method, Object body, List<Header> headers) {}

  record Response(int statusCode, Object body, List<Header> headers) {}

  record Monitor(Request request, Response response) {}

  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Retry RETRY = Retry.backoff(Long.MAX_VALUE, FIRST_PAUSE)
      .maxBackoff(Duration.ofSeconds(2))
      .filter(error -> error instanceof UpstreamFailure failure && failure.kind.retried);

  private final Map<BigInteger, Monitor> monitors = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();

  BigInteger start(Object body, Mono<Created> attempt) {
    var id = BigInteger.valueOf(lastId.incrementAndGet());
    var request = new Request("POST", body, List.of());
    monitors.put(id, new Monitor(request, null));
    attempt.retryWhen(RETRY)
        .delaySubscription(FIRST_PAUSE)
        .map(created -> new Response(201, created, List.of()))
        .onErrorResume(UpstreamFailure.class, failure -> Mono.just(failed(failure)))
        .subscribe(response -> monitors.put(id, new Monitor(request, response)));
    return id;
  }

  Optional<Monitor> find(BigInteger id) {
    return Optional.ofNullable(monitors.get(id));
  }

  private static Response failed(UpstreamFailure failure) {
    var status = failure.kind.onCreation;
    return new Response(status.value(), new Errors.Body(status, failure.getMessage()), List.of());
  }
}
