package shapes;

public class Shape {
    boolean visible = true;
}
