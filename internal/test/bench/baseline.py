"""The benchmark's baseline: write, review and save each topic, with asyncio and OpenAI's SDK.

It takes every shortcut that a careful script might. It does not stream, sync or keep a history, its
only check is a count of words, and it asks the reviewer for no evidence. A rerun skips each topic
whose inputs have not changed. It runs in a workspace whose config.yaml is JSON.
"""

import asyncio
import csv
import hashlib
import json
import pathlib

import openai

config = json.loads(pathlib.Path("config.yaml").read_text())
limits = config["limits"]
min_words = config["checks"]["length"]["min"]
spec = pathlib.Path("spec.md").read_text()
cards = {path.stem: path.read_text() for path in pathlib.Path("factcards").iterdir()}
output = pathlib.Path("content")
done_file = pathlib.Path("done.json")
done = json.loads(done_file.read_text()) if done_file.exists() else {}

# The SDK itself waits out refusals, and repeats requests that time out or break.
client = openai.AsyncOpenAI(
    base_url=config["implementer"]["base_url"],
    api_key="none",
    timeout=int(limits["stall"].removesuffix("s")),
    max_retries=2 * limits["attempts"],
)

TEXT = {"type": "string"}
EDIT = {"type": "object", "properties": {"old": TEXT, "new": TEXT}}
TOOLS = {
    "implementer": ("write_article", {"content": TEXT}),
    "reviewer": ("submit_review", {"verdict": {"enum": ["PASS", "FAIL"]}, "edits": {"type": "array", "items": EDIT}}),
}


def block(tag, text):
    return f"<{tag}>\n{text.strip()}\n</{tag}>\n"


def long_enough(article):
    return len(article.split()) > min_words


async def call_tool(role, prompt, usable):
    """Asks until the model calls its tool with usable arguments. Returns those, or None."""
    name, fields = TOOLS[role]
    for _ in range(2 * limits["attempts"]):
        try:
            completion = await client.chat.completions.create(
                model=config[role]["model"],
                messages=[{"role": "system", "content": spec}, {"role": "user", "content": prompt}],
                tools=[{"type": "function", "function": {"name": name, "parameters": {"type": "object", "properties": fields}}}],
            )
            choice = completion.choices[0]
            if choice.finish_reason == "tool_calls":
                arguments = json.loads(choice.message.tool_calls[0].function.arguments)
                if usable(arguments):
                    return arguments
        except (openai.APIError, json.JSONDecodeError):
            pass  # it has used up a try
    return None


async def make_article(material):
    for _ in range(limits["rounds"]):
        draft = await call_tool("implementer", material + "Write the article.", lambda a: long_enough(a["content"]))
        if draft is None:
            return None
        article = draft["content"]
        prompt = material + block("article", article) + "Review the article against the card."
        review = await call_tool("reviewer", prompt, lambda a: "verdict" in a)
        if review is None:
            return None
        for edit in review.get("edits", []):
            article = article.replace(edit["old"], edit["new"], 1)
        if review["verdict"] != "FAIL" and long_enough(article):
            return article
    return None


async def worker(rows):
    for row in rows:
        material = (
            block("rules", f"Length: at least {min_words} words.")
            + block("card", f"name: {row['cards']}\n{cards[row['cards']]}")
            + block("topic", f"title: {row['title']}\nbrief: {row['brief']}")
        )
        inputs = hashlib.sha256((spec + material).encode()).hexdigest()
        path = output / f"{row['slug']}.md"
        if done.get(row["slug"]) == inputs and path.exists():
            continue
        if article := await make_article(material):
            path.write_text(article)
            done[row["slug"]] = inputs


async def main():
    output.mkdir(exist_ok=True)
    with open("topics.csv", newline="") as sheet:
        rows = csv.DictReader(sheet)
        await asyncio.gather(*(worker(rows) for _ in range(config["concurrency"])))
    done_file.write_text(json.dumps(done))


asyncio.run(main())
