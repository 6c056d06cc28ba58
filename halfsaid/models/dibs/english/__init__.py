"""English as players type it: articles, plurals, noun phrases, slips and made-up words."""
