version: 1
vms: {server: 17}
classes:
  demo.Sample:
    fields: [byte kind, int count, long stamp, String label]
