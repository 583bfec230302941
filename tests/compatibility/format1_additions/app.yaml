pool:
  size: 20
  idle: 300
