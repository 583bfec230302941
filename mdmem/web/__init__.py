"""The viewer: the memories as web pages, served on this machine or written out as a site."""
