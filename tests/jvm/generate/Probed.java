package probed;

/** Classes to mirror, and a main that prints what the generated functions say of this JVM. */
public class Probed {
  static class Shape { long id; boolean visible; static int count; }
  static class Circle extends Shape { double radius; String label; short id; }
  static class Point { int x, y; }
  static class Empty {}
  static class Worker extends Thread { int \u00fcber, \ud835\udc65, register; }
  static class Failure extends Exception { int code; }

  static native void report(Circle circle);

  public static void main(String[] arguments) {
    System.load(System.getProperty("library"));
    Circle circle = new Circle();
    ((Shape) circle).id = 1L << 40;
    circle.id = -7;
    circle.radius = 2.5;
    report(circle);
  }
}
