"""python model.py PLAN: run one client against a scripted model, inside a network namespace that has only loopback.

PLAN is a JSON file with the client's `command` and `env`, the model's `replies`, and a `log` to write the requests to.
A reply is `{"text": ...}`, `{"tool": ..., "input": ...}`, or both.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8123
MOST_REQUESTS, MOST_SECONDS = 40, 180


def anthropic(reply, number):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    blocks = []
    if "text" in reply:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply["text"]}))
    if "tool" in reply:
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": reply["tool"], "input": {}}
        blocks.append((call, {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if "tool" in reply else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def responses(reply, number):
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    if "text" in reply:
        content = [{"type": "output_text", "text": reply["text"]}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{number}", "content": content}
        yield {"type": "response.output_item.done", "item": item}
    if "tool" in reply:
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": reply["tool"], "input": reply["input"]}
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}"}}


def gemini(reply, _):
    parts = [{"text": reply["text"]}] if "text" in reply else []
    parts += [{"functionCall": {"name": reply["tool"], "args": reply["input"]}}] if "tool" in reply else []
    yield {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


FORMATS = {"/v1/messages": anthropic, "/v1/responses": responses, ":streamGenerateContent": gemini}


def serve(replies, requests):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            events = next((each for end, each in FORMATS.items() if self.path.split("?")[0].endswith(end)), None)
            if events is None or len(requests) >= MOST_REQUESTS:
                self.send_error(404)
                return
            # A client also asks for titles and summaries, and offers no tools then.
            is_turn = body.get("tools") or events is responses
            reply = replies.pop(0) if is_turn and replies else {"text": "Nothing more is scripted."}
            if is_turn:
                requests.append(body)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events(reply, len(requests)):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            pass

    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), Handler).serve_forever, daemon=True).start()


def main(plan):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    routes = Path("/proc/self/net/route").read_text().splitlines()[1:]
    if routes or "lo" not in dict(socket.if_nameindex()).values():
        sys.exit("refusing to run a client outside a namespace that has only loopback")
    requests = []
    serve(plan["replies"], requests)
    try:
        done = subprocess.run(plan["command"], env=plan["env"], stdin=subprocess.DEVNULL, timeout=MOST_SECONDS)
    finally:
        Path(plan["log"]).write_text(json.dumps(requests))
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(json.loads(Path(sys.argv[1]).read_text())))
