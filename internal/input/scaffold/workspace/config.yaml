# Paths are relative to this file. docs/reference/configuration.md in Batchwright lists every key.
topics: topics.csv
spec: spec.md
factcards: factcards
output: content

implementer:
@IMPLEMENTER@
# A model overlooks its own mistakes, so give the reviewer another one, best of all from another
# maker. It takes the keys that it leaves out from the implementer.
@REVIEWER@
# Caps for one run; 0 is no cap. A cap on cost needs each model's price.
budget: {tokens: 0, cost: 0, time: 0s}

checks:
  length: {min: 150, max: 600} # in words; a Chinese character counts as one
  banned: []                   # phrases that an article must not assert
