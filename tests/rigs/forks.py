"""Child processes that cost next to nothing, since they begin with all that is already loaded."""

import gc
import json
import os
import select
import signal
import traceback


class Fork:
    """Runs `work(tell)` in a child, which is killed when the `with` ends.

    What the child tells is heard as a list, also after its death. A fault is `["fault", text]`.
    """

    def __init__(self, work):
        source, sink = os.pipe()
        self._id = os.fork()
        if self._id == 0:
            gc.freeze()  # A decoder that the parent left as garbage would wait for its threads.
            os.close(source)
            _serve(work, sink)
        os.close(sink)
        self._source, self._unread = source, b""
        self.status = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        os.close(self._source)

    def __iter__(self):
        return iter(self.hear, None)

    def hear(self, patience=120):
        """None once the child has gone. Raises `TimeoutError` if it says nothing."""
        while b"\n" not in self._unread:
            if not select.select([self._source], [], [], patience)[0]:
                raise TimeoutError(f"The child has said nothing for {patience} s")
            if not (more := os.read(self._source, 2**16)):
                return None
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        return json.loads(line)

    def kill(self):
        if self.status is None:
            os.kill(self._id, signal.SIGKILL)
            self.status = os.waitstatus_to_exitcode(os.waitpid(self._id, 0)[1])


def in_a_fork(work):
    """What `work()` returns, by way of JSON."""
    with Fork(lambda tell: tell("result", work())) as child:
        kind, result = child.hear() or ("fault", "The child died")
    assert kind == "result", result
    return result


def _serve(work, sink):
    def tell(*words):
        # One short write, so that neither a thread nor a kill can cut a line in two.
        os.write(sink, json.dumps(words).encode() + b"\n")

    try:
        work(tell)
    except BaseException:
        tell("fault", traceback.format_exc())
    finally:
        os._exit(0)
