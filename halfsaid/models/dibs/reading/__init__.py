"""Words as players type them, read by the rules in a language's `dibs/grammar.toml`."""
