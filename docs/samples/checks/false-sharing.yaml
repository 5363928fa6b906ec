version: 1
vms: {server: 17}
classes:
  demo.Ring:
    fields: [long head, long tail]
    apart: [head, tail]
