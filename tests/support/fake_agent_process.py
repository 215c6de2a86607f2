"""An ACP agent that follows a script and misbehaves on request. Start it through `fake_agent.FakeAgent`.

A script is a list of steps, each `[name, *arguments]`: the methods of `Steps`. It uses the standard
library alone, so that it starts in milliseconds.
"""

import json
import os
import queue
import signal
import sys
import threading
import time

with open(sys.argv[1], encoding="utf-8") as file:  # noqa: PTH123 (pathlib is slow to import)
    CONFIG = json.load(file)
LOG = os.open(CONFIG["log"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
SCRIPT_MARK = "FAKE_SCRIPT:"
MODELS = [{"modelId": "quick", "name": "Quick"}, {"modelId": "careful", "name": "Careful"}]


def log(**entry):
    os.write(LOG, json.dumps(entry).encode() + b"\n")


def logged(key):
    with open(CONFIG["log"], encoding="utf-8") as file:  # noqa: PTH123
        return [json.loads(line)[key] for line in file if line.startswith(f'{{"{key}"')]


def write(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def line(**frame):
    return json.dumps({"jsonrpc": "2.0", **frame}, ensure_ascii=False).encode() + b"\n"


class Wire:
    def __init__(self):
        self.requests = queue.SimpleQueue()
        self.replies = queue.SimpleQueue()
        self.cancelled = threading.Event()
        self.survives_eof = False
        self.session_id = ""
        self.server = {}
        self.prompt_id = None
        self.counter = 0

    def read(self):
        for text in sys.stdin.buffer:
            frame = json.loads(text)
            log(received=frame)
            if frame.get("method") == "session/cancel":
                self.cancelled.set()
                continue
            if frame.get("method") == "session/prompt":
                self.cancelled.clear()
            (self.requests if "method" in frame else self.replies).put(frame)
            if frame.get("method") == CONFIG["deaf_after"]:
                return
        if not self.survives_eof:
            os._exit(0)

    def update_line(self, kind, **update):
        params = {"sessionId": self.session_id, "update": {"sessionUpdate": kind, **update}}
        return line(method="session/update", params=params)

    def text_line(self, text):
        return self.update_line("agent_message_chunk", content={"type": "text", "text": text})

    def next_id(self):
        self.counter += 1
        return self.counter

    def mcp(self, method, params):
        import http.client

        address, _, path = self.server["url"].removeprefix("http://").partition("/")
        headers = {header["name"]: header["value"] for header in self.server["headers"]}
        headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        connection = http.client.HTTPConnection(address)
        connection.request("POST", f"/{path}", line(id=self.next_id(), method=method, params=params), headers)
        body = connection.getresponse().read().decode()
        connection.close()
        reply = json.loads(body[body.index("{") :])
        return reply.get("result") or {"isError": True, "content": [{"type": "text", "text": body}]}


class Steps(Wire):
    def run(self, script):
        for name, *arguments in script:
            getattr(self, name)(*arguments)

    # What a well-behaved agent does

    def say(self, text):
        write(self.text_line(text))

    def think(self, text):
        write(self.update_line("agent_thought_chunk", content={"type": "text", "text": text}))

    def flood(self, count, text="가나 ab "):
        """`count` text deltas, as fast as the pipe takes them."""
        one = self.text_line(text)
        for start in range(0, count, 1000):
            write(one * min(1000, count - start))

    def count(self, count, pause=0):
        """The deltas "0 ", "1 ", ..., so that a lost or doubled one shows."""
        for number in range(count):
            self.say(f"{number} ")
            time.sleep(pause)

    def list_tools(self):
        self.mcp("tools/list", {})

    def call(self, tool, arguments):
        """Really call a DartLab tool."""
        call_id = self.begin_call(tool, arguments)
        result = self.mcp("tools/call", {"name": tool, "arguments": arguments})
        self.last_result = "".join(block["text"] for block in result["content"])
        log(result=self.last_result)
        self.end_call(call_id, self.last_result, result.get("isError"))

    def say_result(self):
        self.say(self.last_result)

    def pretend_call(self, tool="EngineCall"):
        self.end_call(self.begin_call(tool, {"a": 1}), "pretended")

    def begin_call(self, tool="EngineCall", arguments=None):
        call_id = f"call-{os.getpid()}-{self.next_id()}"
        call = {"toolCallId": call_id, "title": f"dartlab_{tool}", "rawInput": arguments or {}}
        write(self.update_line("tool_call", status="in_progress", **call))
        return call_id

    def end_call(self, call_id, text, failed=False):
        content = [{"type": "content", "content": {"type": "text", "text": text}}]
        status = "failed" if failed else "completed"
        write(self.update_line("tool_call_update", toolCallId=call_id, status=status, content=content))

    def ask_permission(self, title="rm -rf reports"):
        """Says the option that was chosen, or "cancelled"."""
        options = [{"optionId": kind, "kind": kind} for kind in ("allow_always", "reject_once", "allow_once")]
        call = {"toolCallId": f"ask-{self.next_id()}", "title": title, "kind": "execute"}
        params = {"sessionId": self.session_id, "toolCall": call, "options": options}
        write(line(id=self.next_id(), method="session/request_permission", params=params))
        self.say(self.replies.get()["result"]["outcome"].get("optionId", "cancelled"))

    def request(self, method):
        """Says the code of the error that comes back."""
        write(line(id=self.next_id(), method=method, params={}))
        self.say(str(self.replies.get()["error"]["code"]))

    def sleep(self, seconds):
        time.sleep(seconds)

    def wait_for_file(self, path):
        while not os.access(path, os.F_OK) and not self.cancelled.wait(0.005):
            pass

    def wait_for_cancel(self):
        self.cancelled.wait()

    def end(self, reason="end_turn", padding=0):
        """Implied at the end of a turn's script."""
        if self.prompt_id is not None:
            result = {"stopReason": reason, "usage": {"inputTokens": 100, "outputTokens": 10}}
            write(line(id=self.prompt_id, result=result | {"padding": "x" * padding}))
        self.prompt_id = None

    def fail(self, message):
        write(line(id=self.prompt_id, error={"code": -32603, "message": message}))
        self.prompt_id = None

    # Faults

    def hang(self):
        """Ignores an interrupt too."""
        threading.Event().wait()

    def exit(self, code):
        os._exit(code)

    def kill_self(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def stdout(self, text):
        write(text.encode())

    def stderr(self, text, times=1):
        sys.stderr.buffer.write(text.encode() * times)
        sys.stderr.buffer.flush()

    def big_frame(self, size):
        """An unknown notification of exactly `size` bytes."""
        frame = line(method="blob", params={"data": ""})
        write(line(method="blob", params={"data": "x" * (size + 1 - len(frame))}))

    def dribble(self, text):
        """One byte to a write."""
        for byte in self.text_line(text):
            write(bytes([byte]))
            time.sleep(0.0005)

    def leak_token(self):
        header = self.server["headers"][0]["value"]
        token = header.removeprefix("Bearer ")
        self.stderr(f"token {token}\n")
        self.stdout(f"noise {token}\n")
        write(line(method="debug", params={"server": self.server, "apiKey": "hunter2-hunter2", "tokens": 7}))
        self.say(f"said {token}")

    def close_stdout(self):
        os.close(1)

    def ignore_eof(self):
        self.survives_eof = True

    def ignore_sigterm(self):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)

    def crash_on_sigterm(self):
        signal.signal(signal.SIGTERM, lambda *_: self.kill_self())

    def spawn(self, *how):
        """A sleeping descendant that holds the agent's pipes. `how` is any of: group, session (one of
        its own), bare (an empty environment), orphan (its parent exits), stubborn (ignores SIGTERM).
        """
        ready, told = os.pipe()
        if child := os.fork():
            os.close(told)
            os.read(ready, 1)
            os.close(ready)
            if "orphan" in how:
                os.waitpid(child, 0)
            return
        if "group" in how:
            os.setpgid(0, 0)
        if "session" in how:
            os.setsid()
        if "orphan" in how and os.fork():
            os._exit(0)
        if "stubborn" in how:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        log(pid=os.getpid())
        os.execvpe("/bin/sleep", ["sleep", "600"], {} if "bare" in how else os.environ)


class Agent(Steps):
    def serve(self):
        log(pid=os.getpid())
        log(start={"pid": os.getpid(), "cwd": os.getcwd()})  # noqa: PTH109
        threading.Thread(target=self.read, daemon=True).start()
        self.run(CONFIG["startup"])
        while True:
            request = self.requests.get()
            getattr(self, "on_" + request["method"].rpartition("/")[2])(request["id"], request["params"])

    def on_initialize(self, request_id, params):
        abilities = {"loadSession": True, "mcpCapabilities": {"http": True}}
        write(line(id=request_id, result={"protocolVersion": 1, "agentCapabilities": abilities}))

    def on_new(self, request_id, params):
        self.open(request_id, params, f"native-{os.urandom(4).hex()}")

    def on_load(self, request_id, params):
        if CONFIG["forgetful"] or params["sessionId"] not in logged("saved"):
            write(line(id=request_id, error={"code": -32002, "message": "Session not found"}))
            return
        self.session_id = params["sessionId"]
        self.run([["say", "An old answer."], ["pretend_call"], ["say", "Another old answer."]])
        self.open(request_id, params, self.session_id)

    def open(self, request_id, params, session_id):
        self.session_id, self.server = session_id, next(iter(params["mcpServers"]), {})
        self.run(CONFIG["opening"])
        models = {"currentModelId": "quick", "availableModels": MODELS}
        write(line(id=request_id, result={"sessionId": session_id, "models": models}))

    def on_set_model(self, request_id, params):
        if any(model["modelId"] == params["modelId"] for model in MODELS):
            write(line(id=request_id, result={}))
        else:
            write(line(id=request_id, error={"code": -32602, "message": f"No model {params['modelId']}"}))

    def on_prompt(self, request_id, params):
        self.prompt_id = request_id
        _, has_script, rest = params["prompt"][0]["text"].rpartition(SCRIPT_MARK)
        self.run(json.JSONDecoder().raw_decode(rest)[0] if has_script else CONFIG["turn"])
        if not self.cancelled.is_set():
            log(saved=self.session_id)
        self.end("cancelled" if self.cancelled.is_set() else "end_turn")


Agent().serve()
