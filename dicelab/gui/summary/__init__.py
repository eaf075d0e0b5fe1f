"""The histogram, statistics and tables of the selected data set."""
