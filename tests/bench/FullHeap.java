import java.util.HashMap;
import java.util.Map;

/** Fills a heap with small objects, the costly case for a dump's reader, and waits. */
public class FullHeap {
  static class Entity { long id; boolean active; }
  static class Order extends Entity { String label; int[] amounts; Order previous; }

  static final Map<Integer, Order> orders = new HashMap<>();

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
      Order order = new Order();
      order.label = "order " + i;
      order.amounts = new int[i % 7];
      order.previous = orders.get(i / 2);
      orders.put(i, order);
    }
    System.out.println("ready");
    System.in.read();
  }
}
