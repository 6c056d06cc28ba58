"""Pictures and words to numbers: open_clip, notes, memory, the cache, the Dibs referee."""
