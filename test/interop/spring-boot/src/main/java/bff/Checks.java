package bff;

import java.math.BigInteger;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks of single values. Spring's own converters are too lenient: they trim, and read 0x10 as 16. */
final class Checks {
  private static final Set<String> TYPES = Set.of("book", "food", "gadget", "other");
  private static final Pattern INTEGER = Pattern.compile("-?[0-9]+");

  static final class Invalid extends RuntimeException {
    Invalid(String message) {
      super(message, null, false, false);
    }
  }

  private Checks() {}

  static void require(boolean holds, String message) {
    if (!holds) throw new Invalid(message);
  }

  static void productType(String type) {
    require(type != null && TYPES.contains(type), "type must be book, food, gadget or other");
  }

  static void product(String name, String type, Integer inventory) {
    require(name != null, "name is required");
    productType(type);
    require(inventory != null && inventory >= 1 && inventory <= 101, "inventory must be from 1 to 101");
  }

  static BigInteger integer(String name, String text) {
    if (!INTEGER.matcher(text).matches()) throw new Invalid(name + " must be a decimal integer");
    return new BigInteger(text);
  }

  static LocalDate day(String name, String text) {
    try {
      // The length rules out ISO 8601's signed years.
      if (text != null && text.length() == 10) return LocalDate.parse(text);
    } catch (DateTimeParseException notADay) {
      // Refused below.
    }
    throw new Invalid(name + " must be a calendar day written YYYY-MM-DD");
  }
}
