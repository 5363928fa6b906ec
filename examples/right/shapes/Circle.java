package shapes;

public class Circle extends Shape {
    double radius = 1.5;

    /** What the native side sees when it reads this object through its mirror. */
    native String describe();

    public static void main(String[] arguments) {
        System.load(arguments[0]);
        System.out.println(new Circle().describe());
    }
}
