version: 1
vms:
  old: 11
  new: 17
classes:
  shapes.Shape:
    fields:
      - boolean visible
  shapes.Circle:
    extends: shapes.Shape
    fields: |
      double radius = 1.5;
      short layer = 300;
      boolean filled = true;
