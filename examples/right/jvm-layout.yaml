version: 1
vms:
  old: 11
  new: 17
classes:
  shapes.Shape:
    fields: |
      boolean visible = true;
      boolean filled = true;
      short layer = 300;
  shapes.Circle:
    extends: shapes.Shape
    fields:
      - double radius
