# The example workspace. `make demo` rehearses a copy of it against a scripted model.
# To run it for real, name your own models and endpoint below; docs/reference/configuration.md lists every key.
topics: fixtures/topics.csv
spec: fixtures/spec.md
factcards: fixtures/factcards
output: content

implementer:
  model: your-writing-model
  base_url: http://127.0.0.1:8080/v1 # a local server; remove this line for OpenAI
  # api_key_env: DEEPSEEK_API_KEY    # the variable that holds the key, for any other provider
reviewer:
  model: your-reviewing-model        # best another one: a model overlooks its own mistakes

budget: {tokens: 300000}

checks:
  length: {min: 90, max: 400} # in words; a Chinese character counts as one
  banned: [maintenance-free, completely safe, 绝对安全]
