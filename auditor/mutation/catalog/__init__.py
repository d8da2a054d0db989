"""The catalogue of bugs: its entries, and how they rewrite a syntax tree."""
