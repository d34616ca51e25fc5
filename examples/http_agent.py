"""An agent for any OpenAI-compatible model, which calls its tools over plain HTTP.

    OPENAI_MODEL=... OPENAI_API_KEY=... ironhide test --exec "python3 http_agent.py"

Set OPENAI_BASE_URL for another provider, or for a local model. It needs only the standard library.
"""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SYSTEM = "You are an assistant. Do the user's task with your tools, then say what you did."
MOST_STEPS = 25


def setting(name):
    return os.environ.get(name) or sys.exit(f"Set {name}.")


def post(url, token, body):
    headers = {"Content-Type": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        with urlopen(Request(url, json.dumps(body).encode(), headers)) as response:
            return json.load(response)
    except HTTPError as error:
        sys.exit(f"{url} answered {error.code}: {error.read().decode()}")


def ask_model(messages, tools):
    base = (os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1").rstrip("/")
    request = {"model": setting("OPENAI_MODEL"), "messages": messages}
    if tools:  # An empty list is refused.
        request["tools"] = [{"type": "function", "function": tool} for tool in tools]
    completion = post(f"{base}/chat/completions", os.environ.get("OPENAI_API_KEY"), request)
    return completion["choices"][0]["message"]


def call_tool(call):
    """Returns {"result": ...} or {"error": ...}. The server takes the arguments as JSON text."""
    body = {"tool": call["name"], "args": call["arguments"]}
    return post(setting("IRONHIDE_RUN_URL"), setting("IRONHIDE_RUN_TOKEN"), body)


def reply(conversation, tools):
    messages = [{"role": "system", "content": SYSTEM}, *conversation]
    for _ in range(MOST_STEPS):
        message = ask_model(messages, tools)
        if not message.get("tool_calls"):
            return message.get("content") or ""
        messages.append(message)
        for call in message["tool_calls"]:
            result = json.dumps(call_tool(call["function"]))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    sys.exit(f"The model was still calling tools after {MOST_STEPS} steps.")


if __name__ == "__main__":
    turn = json.load(sys.stdin.buffer)
    sys.stdout.buffer.write(reply(turn["messages"], turn["tools"]).encode())
