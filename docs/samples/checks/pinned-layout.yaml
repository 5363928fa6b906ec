version: 1
vms: {server: 17, compact: 25 -XX:+UseCompactObjectHeaders}
classes:
  demo.Point:
    fields: [int x, int y]
    size: 24
