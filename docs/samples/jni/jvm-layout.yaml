version: 1
vms: {server: 17}
