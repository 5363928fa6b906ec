# The spec behind the examples of show.md and generate.md, and behind images/layout.png.
version: 1
vms:
  legacy: 8
  big-heap: 21 -Xmx64g
  compact: 25 -XX:+UseCompactObjectHeaders
classes:
  com.acme.Shape:
    fields: [long id, boolean shown]
  com.acme.Circle:
    extends: com.acme.Shape
    fields: [double radius, String label, short layer]
  com.acme.Path:
    extends: com.acme.Shape
    fields:
      - {name: points, type: "int[]", holds: "int[16]"}
