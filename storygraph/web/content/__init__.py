"""What each page shows, for the explorer and for reports. Lists are counted as arrays, and one page is fetched."""
