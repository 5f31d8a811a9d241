package bff;

import bff.Model.NewOrder;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import org.apache.kafka.common.KafkaException;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;

/** Loads both clients before the port opens. On a cold JVM that takes about as long as a call is allowed. */
@Component
record WarmUp(WebClient.Builder http, ObjectMapper json, ProducerFactory<?, ?> producers)
    implements SmartInitializingSingleton {
  @Override
  public void afterSingletonsInstantiated() {
    callStandIn();
    try {
      // The factory keeps the shared producer open.
      producers.createProducer().close();
    } catch (KafkaException unresolved) {
      LoggerFactory.getLogger(WarmUp.class).warn("No Kafka producer yet; searches will try again", unresolved);
    }
  }

  /** The real Order API must see no call that a caller did not cause. */
  private void callStandIn() {
    var standIn = HttpServer.create()
        .host("127.0.0.1")
        .handle((request, response) -> response.status(201).keepAlive(false).sendString(Mono.just("{\"id\":1}")))
        .bindNow();
    try {
      var settings = new Settings(URI.create("http://127.0.0.1:" + standIn.port()), "none", Duration.ofMinutes(1), null);
      new OrderApi(http, json, settings)
          .creation("/orders", new NewOrder(BigInteger.ONE, BigInteger.ONE))
          .onErrorComplete()
          .block();
    } finally {
      standIn.disposeNow();
    }
  }
}
