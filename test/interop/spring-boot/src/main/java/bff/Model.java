package bff;

import static bff.Checks.require;

import java.math.BigInteger;
import java.time.LocalDate;

/** What callers and the Order API send. Each record checks itself, so an invalid one cannot exist. */
final class Model {
  private Model() {}

  record NewProduct(String name, String type, Integer inventory) {
    NewProduct {
      Checks.product(name, type, inventory);
    }
  }

  record NewOrder(BigInteger productid, BigInteger count) {
    NewOrder {
      require(productid != null && count != null, "productid and count are required");
    }
  }

  record Created(BigInteger id) {
    Created {
      require(id != null, "id is required");
    }
  }

  record Product(BigInteger id, String name, String type, Integer inventory, String createdOn) {
    Product {
      require(id != null, "id is required");
      Checks.product(name, type, inventory);
      Checks.day("createdOn", createdOn);
    }
  }

  record Order(BigInteger id, BigInteger productid, BigInteger count, String status) {}

  record UpstreamOrder(BigInteger id, BigInteger productid, BigInteger count, String status) {
    UpstreamOrder {
      require(id != null && productid != null && count != null, "id, productid and count are required");
      require("fulfilled".equals(status) || "pending".equals(status) || "cancelled".equals(status), "unknown status");
    }

    /** ORDERS-1 */
    Order toOrder() {
      return new Order(id, productid, count, status.equals("fulfilled") ? "completed" : status);
    }
  }

  record Search(String type, LocalDate from, LocalDate to, BigInteger pageSize) {
    Search {
      if (type != null) Checks.productType(type);
      require(!from.isAfter(to), "from-date must not be after to-date");
      require(pageSize.signum() > 0, "pageSize must be at least 1");
    }

    /** SEARCH-3 */
    boolean matches(Product product) {
      var day = LocalDate.parse(product.createdOn());
      return (type == null || type.equals(product.type())) && !day.isBefore(from) && !day.isAfter(to);
    }
  }
}
