package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class FeeTest {
  static int attempts = 0;

  @Test
  void passes() { assertEquals(3, Fee.fee(100)); }

  @Test
  void fails() { assertEquals(2, Fee.fee(100), "<two> & \u001b[31mred"); }

  @Test
  void crashes() { throw new IllegalStateException("]]>"); }

  @Test
  void recovers() { assertEquals(2, ++attempts); }

  @Disabled
  @Test
  void skipped() { assertEquals(0, Fee.fee(0)); }
}
