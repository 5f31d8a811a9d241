package shop;

class Fee {
  static int fee(int amount) { return amount * 3 / 100; }
}
