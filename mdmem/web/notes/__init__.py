"""Notes as HTML, as the tools that they were written for show them."""
