set -e
make deploy
make smoke
