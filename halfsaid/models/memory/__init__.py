"""What is learned from people's rounds."""
