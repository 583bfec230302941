"""What a note says about its repository, as typed claims with their positions. `kinds` lists the kinds."""
