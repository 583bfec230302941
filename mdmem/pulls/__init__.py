"""Reading merged pull requests through the `gh` of the user."""
