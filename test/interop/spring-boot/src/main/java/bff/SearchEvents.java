package bff;

import bff.Model.Product;
import java.math.BigInteger;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

@Component
class SearchEvents {
  record Event(BigInteger id, String name, int inventory) {}

  private final KafkaTemplate<String, Event> kafka;
  private final Settings settings;

  SearchEvents(KafkaTemplate<String, Event> kafka, Settings settings) {
    this.kafka = kafka;
    this.settings = settings;
  }

  /** Returns once the broker has acknowledged the record (EVENT-4). */
  void publish(Product product) {
    // Sending can itself block while it waits for metadata, and that time counts (EVENT-5).
    long deadline = System.nanoTime() + settings.publishTimeout().toNanos();
    try {
      kafka.sendDefault(new Event(product.id(), product.name(), product.inventory()))
          .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException | RuntimeException error) {
      if (error instanceof InterruptedException) Thread.currentThread().interrupt();
      throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The search could not be recorded", error);
    }
  }
}
