import json
import os
import sys
import time
import uuid
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from app.plain import LOCAL_TOOLS, run_agent


def call_run(tool, args):
    headers = {
        "Authorization": f"Bearer {os.environ['IRONHIDE_RUN_TOKEN']}",
        "Content-Type": "application/json",
        "Idempotency-Key": str(uuid.uuid4()),  # The same for every try, so the call runs once.
    }
    body = json.dumps({"tool": tool, "args": args}).encode()
    for attempt in range(6):
        seconds = 2**attempt / 2
        try:
            with urlopen(Request(os.environ["IRONHIDE_RUN_URL"], body, headers), timeout=60) as response:
                return json.load(response)
        except HTTPError as error:
            failure = error
            if error.code not in (429, 502, 503, 504):
                break
            asked = error.headers.get("Retry-After", "")
            seconds = int(asked) if asked.isdigit() else seconds
        except (OSError, HTTPException) as error:
            failure = error
        time.sleep(seconds)
    sys.exit(f"{tool} did not reach the run: {failure}")


def call_tool(tool, args):
    calls.append({"tool": tool, "args": args})
    return LOCAL_TOOLS[tool](**args) if tool in LOCAL_TOOLS else call_run(tool, args)


calls = []
try:
    print(run_agent(json.load(sys.stdin.buffer)["messages"], call_tool))
finally:
    with open(os.environ["IRONHIDE_TRANSCRIPT_FILE"], "w") as file:
        json.dump({"calls": calls}, file)
