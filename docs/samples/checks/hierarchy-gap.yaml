version: 1
vms: {old: 11, new: 17}
classes:
  demo.Shape: {fields: [boolean visible]}
  demo.Circle: {extends: demo.Shape, fields: [boolean filled]}
