pool:
  size: 20
  timeout: 5
log: info
