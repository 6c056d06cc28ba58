"""Turns a view into what to show and ask, in words. The page and the terminal only draw it."""
