"""`mdmem doctor`: why an agent has no memory."""
