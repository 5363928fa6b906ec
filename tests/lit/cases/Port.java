package demo;

public class Port {
    int rate;
    boolean live;
    byte parity;
    String label;
    Point origin;
    static long opened;

    class Line { native void set_mode(int mode); }

    Port() {}
    Port(int rate, long timeout, double scale, String label) {}

    private void reset() {}
    long elapsed(long since) { return 0; }
    static Port find(String name) { return null; }

    static native void initIDs();
    native int speed();
    native long open(String path);
    native void close(long handle);
    native int send(byte[] data, int length);
    native int send(String text);
    native int write(String text);
    native void draw(Point point, Object any, Runnable task, Shape shape);
}

final class Point { double x, y; }
abstract class Shape { int sides; }
class Square extends Shape implements Runnable { int edge; public void run() {} }
class FastPort extends Port { int boost; }
