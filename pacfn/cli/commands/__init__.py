"""The commands, one to a file. Each reads its options, calls the laboratory, and prints."""
