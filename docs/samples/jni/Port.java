package demo;

class Port {
    int rate;
    boolean live;
    byte parity;
    String label;

    native void open(long timeout);
}
