package shapes;

public class Shape {
    boolean visible = true;
    boolean filled = true;
    short layer = 300;
}
