package bff;

import static org.springframework.http.MediaType.APPLICATION_JSON_VALUE;

import bff.Model.Created;
import bff.Model.NewOrder;
import bff.Model.NewProduct;
import bff.Model.Order;
import bff.Model.Product;
import bff.Model.Search;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class BffController {
  private final OrderApi orderApi;
  private final SearchEvents events;
  private final Monitors monitors;

  BffController(OrderApi orderApi, SearchEvents events, Monitors monitors) {
    this.orderApi = orderApi;
    this.events = events;
    this.monitors = monitors;
  }

  @GetMapping("/health")
  Map<String, String> health() {
    return Map.of("status", "UP");
  }

  @GetMapping("/findAvailableProducts")
  List<Product> search(
      @RequestParam(required = false) String type,
      @RequestParam("from-date") String from,
      @RequestParam("to-date") String to,
      @RequestHeader String pageSize) {
    var search = new Search(
        type, Checks.day("from-date", from), Checks.day("to-date", to), Checks.integer("pageSize", pageSize));
    var products = orderApi.products(search);
    if (!products.isEmpty()) events.publish(products.get(0));
    return products.subList(0, search.pageSize().min(BigInteger.valueOf(products.size())).intValue());
  }

  @GetMapping("/orders")
  List<Order> orders(@RequestParam(required = false) String orderId) {
    return orderId == null ? orderApi.orders() : orderApi.order(Checks.integer("orderId", orderId)).stream().toList();
  }

  @PostMapping(path = "/products", consumes = APPLICATION_JSON_VALUE)
  ResponseEntity<Created> createProduct(@RequestBody NewProduct product) {
    return create("/products", product);
  }

  @PostMapping(path = "/orders", consumes = APPLICATION_JSON_VALUE)
  ResponseEntity<Created> createOrder(@RequestBody NewOrder order) {
    return create("/orders", order);
  }

  @GetMapping("/monitor/{id}")
  Monitors.Monitor monitor(@PathVariable String id) {
    return monitors.find(Checks.integer("The monitor id", id))
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such monitor"));
  }

  private ResponseEntity<Created> create(String path, Object body) {
    var attempt = orderApi.creation(path, body);
    try {
      return ResponseEntity.status(HttpStatus.CREATED).body(attempt.block());
    } catch (UpstreamFailure failure) {
      var status = failure.kind.onCreation;
      if (status != HttpStatus.ACCEPTED) throw new ResponseStatusException(status, failure.getMessage());
      var link = "</monitor/" + monitors.start(body, attempt) + ">;rel=related;title=monitor";
      return ResponseEntity.accepted().header(HttpHeaders.LINK, link).build();
    }
  }
}
