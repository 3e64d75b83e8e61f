"""One reader for each kind of file. Each turns bytes into rows, and leaves their meaning to `reading.rows`."""
