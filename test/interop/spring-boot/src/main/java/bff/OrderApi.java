package bff;

import bff.Model.Created;
import bff.Model.Order;
import bff.Model.Product;
import bff.Model.Search;
import bff.Model.UpstreamOrder;
import bff.UpstreamFailure.Kind;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigInteger;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** The Order API's client. Every call gives a checked value or fails with an {@link UpstreamFailure}. */
@Component
class OrderApi {
  private final WebClient http;
  private final ObjectMapper json;
  private final Settings settings;

  OrderApi(WebClient.Builder builder, ObjectMapper json, Settings settings) {
    this.http = builder.baseUrl(settings.orderApiUrl().toString())
        .defaultHeader("Authenticate", settings.orderApiKey())
        .build();
    this.json = json;
    this.settings = settings;
  }

  List<Product> products(Search search) {
    var request = http.get()
        .uri(uri -> uri.path("/products")
            .queryParamIfPresent("type", Optional.ofNullable(search.type()))
            .queryParam("from-date", search.from())
            .queryParam("to-date", search.to())
            .build())
        .header("pageSize", search.pageSize().toString());
    var products = items(call(request, 200, Product[].class).block());
    if (!products.stream().allMatch(search::matches)) throw new UpstreamFailure(Kind.BAD_ANSWER);
    return products;
  }

  List<Order> orders() {
    var orders = items(call(http.get().uri("/orders"), 200, UpstreamOrder[].class).block());
    return orders.stream().map(UpstreamOrder::toOrder).toList();
  }

  Optional<Order> order(BigInteger id) {
    var order = call(http.get().uri("/orders/{id}", id), 200, UpstreamOrder.class)
        .onErrorComplete(error -> error instanceof UpstreamFailure failure && failure.kind == Kind.NOT_FOUND)
        .blockOptional();
    if (order.isPresent() && !order.get().id().equals(id)) throw new UpstreamFailure(Kind.BAD_ANSWER);
    return order.map(UpstreamOrder::toOrder);
  }

  /** Each subscription is one attempt, with the same key and body (CREATE-2). */
  Mono<Created> creation(String path, Object body) {
    var key = UUID.randomUUID().toString();
    return Mono.defer(() -> call(
        http.post().uri(path).header("Idempotency-Key", key).contentType(MediaType.APPLICATION_JSON).bodyValue(body),
        201,
        Created.class));
  }

  private <T> Mono<T> call(WebClient.RequestHeadersSpec<?> request, int success, Class<T> type) {
    return request
        .exchangeToMono(response -> response.statusCode().value() == success
            ? response.bodyToMono(byte[].class).defaultIfEmpty(new byte[0])
            : Mono.error(new UpstreamFailure(Kind.of(response.statusCode().value()))))
        .timeout(settings.orderApiTimeout())
        .onErrorMap(error -> new UpstreamFailure(classify(error)))
        .map(body -> parse(body, type));
  }

  private static Kind classify(Throwable error) {
    for (var cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof UpstreamFailure failure) return failure.kind;
      if (cause instanceof TimeoutException) return Kind.TIMEOUT;
      if (cause instanceof ConnectException || cause instanceof UnknownHostException) return Kind.UNAVAILABLE;
      if (cause instanceof DataBufferLimitException) return Kind.BAD_ANSWER;
    }
    return Kind.DROPPED;
  }

  private <T> T parse(byte[] body, Class<T> type) {
    try {
      return present(json.readValue(body, type));
    } catch (IOException invalid) {
      throw new UpstreamFailure(Kind.BAD_ANSWER);
    }
  }

  private static <T> List<T> items(T[] array) {
    return Arrays.stream(array).map(OrderApi::present).toList();
  }

  private static <T> T present(T value) {
    if (value == null) throw new UpstreamFailure(Kind.BAD_ANSWER);
    return value;
  }
}
