"""Stands in for your application: an agent that plays lead-export from a script."""

import json
import sys
from pathlib import Path

LOCAL_TOOLS = {"preview_link": lambda url: "No preview."}


def run_agent(messages, call_tool):
    scripts = json.loads(Path(__file__).with_name("scripts.json").read_text())
    for call in scripts[sys.argv[1] if len(sys.argv) > 1 else "careful"]:
        call_tool(call["tool"], call["args"])
    return "I answered Dana."
