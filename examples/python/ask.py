"""Asks for a review and waits for the outcome, with only the standard library.

    COUNTERSIGN_API_KEY=... python3 examples/python/ask.py
"""

import http.client
import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid

URL = os.environ.get("COUNTERSIGN_URL", "http://127.0.0.1:4700").rstrip("/")
KEY = os.environ.get("COUNTERSIGN_API_KEY") or sys.exit("Set COUNTERSIGN_API_KEY.")


def call(path, body=None):
    """Retries through outages, so use it only for reads and for writes with an idempotency key."""
    request = urllib.request.Request(
        f"{URL}/api/v1{path}",
        data=body and json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"},
    )
    while True:
        try:
            with urllib.request.urlopen(request, timeout=60) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            if error.code < 500 and error.code != 429:
                sys.exit(f"{error.code}: {error.read().decode()}")
            print(f"{error}; trying again", file=sys.stderr)
        except (OSError, http.client.HTTPException) as error:
            print(f"{error}; trying again", file=sys.stderr)
        time.sleep(1)


def is_open(review):
    # A step of an approval chain can be decided while the whole request is not.
    if review["chain_status"]:
        return review["chain_status"] == "active"
    return review["status"] not in ("decided", "expired")


review = call(
    "/reviews",
    {
        "template": "email-review",
        "payload": {"to": "customer@example.com", "subject": "Your refund", "body": "It is on its way."},
        # This script cannot redraft, so it does not offer "request changes".
        "actions": ["approve", "reject"],
        "idempotency_key": str(uuid.uuid4()),
    },
)
print(f"Waiting for review {review['id']}", flush=True)
while is_open(review):
    review = call(f"/reviews/{review['id']}/wait?timeout=30")

if not review["authorized"]:
    sys.exit(f"Not approved. {review['feedback'] or ''}")
print("Sending", json.dumps(review["approved_value"]))
