"""Games on disk: finding, downloading and loading them."""
