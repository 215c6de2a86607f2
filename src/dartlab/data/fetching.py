"""Which source each kind of data is fetched from."""
